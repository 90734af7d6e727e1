package wire

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/muster-app/muster/app/builder"
)

func FuzzEventStream(f *testing.F) {
	f.Add([]byte(`id: s:1
data: {"type":"snapshot","streamId":"s","seq":1,"snapshot":{"builders":[{"id":"a","workspace":"/w"}],"plots":[{"path":"/w"}]}}

data: {"type":"builder","more":true,"index":-7,"builder":{"id":"b","workspace":"/w"}}
data: {"type":"workspace-removed","workspace":"/w","machineName":"box"}
data: {"type":"machine","machine":{"host":"h"}}
data: {"type":"later"}
data: {"cut`))
	f.Fuzz(func(t *testing.T, stream []byte) {
		client := &Client{limits: limits{snapshotBytes: 1 << 12, snapshotValues: 200, rows: 5}}
		var shown []builder.Snapshot
		var texts [][]byte
		err := client.follow(bytes.NewReader(stream), func(snapshot builder.Snapshot) {
			text, _ := json.Marshal(snapshot)
			shown, texts = append(shown, snapshot), append(texts, text)
		})
		if err == nil {
			t.Fatal("a stream's end was not reported")
		}
		for i, snapshot := range shown {
			if text, _ := json.Marshal(snapshot); !bytes.Equal(text, texts[i]) || len(snapshot.Builders) > client.limits.rows {
				t.Fatalf("snapshot %d is too large, or was changed after it was shown: %s", i, text)
			}
		}
	})
}
