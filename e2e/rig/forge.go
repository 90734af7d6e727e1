package rig

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Forge stands in for GitHub, for the real gh. It has the one repository acme/shop, and any fork of it.
type Forge struct {
	m    *Machine
	Host string

	mu    sync.Mutex // guards the rest
	pulls []*Pull
	// asked counts the requests for pull requests that were Muster's own.
	asked int
	// down has it answer nothing.
	down bool
}

// Pull is a pull request on the forge. Its words are GitHub's.
type Pull struct {
	Number               int
	Owner, Branch, Base  string
	Title, State, Commit string
	Created              time.Time
	// Log, if set, is that of a job that has failed. Checks is the state of them all.
	Checks, Log string
	// Objection, if set, is a reviewer's request for changes. Threads are in the form of the forge's answer.
	Objection string
	Threads   []Object
}

// Object is one of JSON's.
type Object = map[string]any

const forgeToken = "dummy-token"

// UseForge gives the machine the real gh, signed in to a forge, beside a second account that is stale. The repository's origin is there.
func (m *Machine) UseForge(host string) *Forge {
	m.T.Helper()
	f := &Forge{m: m, Host: host}
	Must(m.T, os.Symlink(Newest(m.T, "gh"), m.Bin+"/gh"))
	// A socket reaches into the machine's own network, and no address leads anywhere else.
	socket := m.Root + "/forge.sock"
	listener, err := net.Listen("unix", socket)
	Must(m.T, err)
	server := &http.Server{Handler: f, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	m.T.Cleanup(func() { _ = server.Close() })
	WriteFile(m.T, m.Home+"/.config/gh/config.yml", "version: \"1\"\nhttp_unix_socket: "+socket+"\n")
	f.SignIn(true)
	f.AddRemote("origin", "acme")
	m.Shell("git push -qu origin main")
	return f
}

// SignIn gives gh its accounts, or takes them away.
func (f *Forge) SignIn(in bool) {
	accounts := ""
	if in {
		accounts = fmt.Sprintf("%s:\n  user: me\n  oauth_token: %s\n  users:\n    me:\n      oauth_token: %[2]s\n"+
			"    stale:\n      oauth_token: revoked\n", f.Host, forgeToken)
	}
	WriteFile(f.m.T, f.m.Home+"/.config/gh/hosts.yml", accounts)
}

// AddRemote adds a remote with an owner's repository on the forge. What is pushed there goes to a folder.
func (f *Forge) AddRemote(name, owner string) {
	address := "https://" + f.Host + "/" + owner + "/shop.git"
	folder := f.m.Root + "/" + owner + ".git"
	f.m.Shell(fmt.Sprintf("git init -q --bare %s && git remote add %s %s && git config url.%[1]s.pushInsteadOf %[3]s", folder, name,
		address))
}

// Change changes the forge's pull requests.
func (f *Forge) Change(change func(pulls []*Pull)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(f.pulls)
}

// Add adds a pull request that somebody else has opened.
func (f *Forge) Add(pull Pull) {
	f.Change(func(pulls []*Pull) {
		pull.Number = len(pulls) + 1
		f.pulls = append(f.pulls, &pull)
	})
}

// SetDown has the forge fail every request, or answer again.
func (f *Forge) SetDown(down bool) { f.Change(func([]*Pull) { f.down = down }) }

// Asked counts Muster's questions about pull requests.
func (f *Forge) Asked() (n int) {
	f.Change(func([]*Pull) { n = f.asked })
	return n
}

func (f *Forge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	path, enterprise := strings.CutPrefix(r.URL.Path, "/api")
	job, isLog := strings.CutPrefix(strings.TrimPrefix(path, "/v3"), "/repos/acme/shop/actions/jobs/")
	w.Header().Set("Content-Type", "application/json")
	switch {
	case f.down:
		http.Error(w, "down", http.StatusBadGateway)
	case r.Host == "logs.invalid":
		number, _ := strconv.Atoi(path[1:])
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprint(w, f.pulls[number-1].Log)
	case enterprise && r.Host != f.Host, !enterprise && r.Host != "api."+f.Host:
		http.NotFound(w, r)
	case !strings.HasSuffix(r.Header.Get("Authorization"), " "+forgeToken):
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"message": "Bad credentials"}`)
	case isLog:
		http.Redirect(w, r, "https://logs.invalid/"+strings.TrimSuffix(job, "/logs"), http.StatusFound)
	case path == "/graphql":
		var request graphQL
		_ = json.NewDecoder(r.Body).Decode(&request)
		_ = json.NewEncoder(w).Encode(Object{"data": f.answer(request)})
	default:
		http.NotFound(w, r)
	}
}

type graphQL struct {
	Query     string
	Variables Object
}

var (
	byNumber = regexp.MustCompile(`(?:(p\d+): )?pullRequest\(number: (\d+)\)`)
	byBranch = regexp.MustCompile(`(p\d+): pullRequests\(headRefName`)
)

func (f *Forge) answer(request graphQL) Object {
	repository := Object{}
	switch query := request.Query; {
	case strings.Contains(query, "query Pulls("):
		f.asked++
		for _, match := range byNumber.FindAllStringSubmatch(query, -1) {
			number, _ := strconv.Atoi(match[2])
			repository[match[1]] = f.describe(f.pulls[number-1])
		}
		for _, match := range byBranch.FindAllStringSubmatch(query, -1) {
			repository[match[1]] = f.from(request.Variables[match[1]], f.describe)
		}
		return Object{"repository": repository, "rateLimit": Object{"remaining": 5000, "resetAt": time.Now().Add(time.Hour)}}
	case strings.Contains(query, "query Threads("):
		number, _ := strconv.Atoi(byNumber.FindStringSubmatch(query)[2])
		repository["pullRequest"] = Object{"reviewThreads": nodes(f.pulls[number-1].Threads...)}
	case strings.Contains(query, "query PullRequestForBranch("):
		repository["pullRequests"] = f.from(request.Variables["headRefName"], f.brief)
		repository["defaultBranchRef"] = Object{"name": "main"}
	case strings.Contains(query, "mutation PullRequestCreate("):
		input := request.Variables["input"].(Object)
		pull := &Pull{Number: len(f.pulls) + 1, Owner: "acme", Branch: input["headRefName"].(string), State: "OPEN", Created: time.Now()}
		if owner, branch, forked := strings.Cut(pull.Branch, ":"); forked {
			pull.Owner = owner
			pull.Branch = branch
		}
		pull.Base = input["baseRefName"].(string)
		pull.Title = input["title"].(string)
		f.pulls = append(f.pulls, pull)
		return Object{"createPullRequest": Object{"pullRequest": Object{"id": "id", "url": f.urlOf(pull)}}}
	case strings.Contains(query, "query RepositoryInfo("):
		repository = Object{
			"id": "id", "name": "shop", "owner": Object{"login": request.Variables["owner"]}, "viewerPermission": "WRITE",
			"url": fmt.Sprintf("https://%s/%s/shop", f.Host, request.Variables["owner"]), "defaultBranchRef": Object{"name": "main"},
		}
	default:
		return Object{}
	}
	return Object{"repository": repository}
}

func nodes(all ...Object) Object { return Object{"nodes": all} }

func (f *Forge) from(branch any, describe func(*Pull) Object) Object {
	var found []Object
	for _, pull := range slices.Backward(f.pulls) {
		if pull.Branch == branch {
			found = append(found, describe(pull))
		}
	}
	return nodes(found...)
}

func (f *Forge) urlOf(pull *Pull) string {
	return fmt.Sprintf("https://%s/acme/shop/pull/%d", f.Host, pull.Number)
}

func (f *Forge) brief(pull *Pull) Object {
	return Object{
		"number": pull.Number, "url": f.urlOf(pull), "state": pull.State, "headRefName": pull.Branch, "baseRefName": pull.Base,
		"headRepositoryOwner": Object{"login": pull.Owner}, "isCrossRepository": pull.Owner != "acme",
	}
}

func (f *Forge) describe(pull *Pull) Object {
	var rollup Object
	if pull.Checks != "" {
		job := Object{"name": "test", "conclusion": pull.Checks, "databaseId": pull.Number,
			"checkSuite": Object{"app": Object{"slug": "github-actions"}}}
		rollup = Object{"state": pull.Checks, "contexts": nodes(job, Object{"context": "deploy", "state": "SUCCESS"})}
	}
	described := f.brief(pull)
	described["createdAt"] = pull.Created
	described["headRefOid"] = pull.Commit
	described["history"] = nodes(Object{"commit": Object{"oid": pull.Commit}})
	described["last"] = nodes(Object{"commit": Object{"statusCheckRollup": rollup}})
	described["reviews"] = nodes()
	if pull.Objection != "" {
		described["reviews"] = nodes(Object{
			"id": pull.Objection, "state": "CHANGES_REQUESTED", "body": pull.Objection, "author": Object{"login": "reviewer"},
		})
	}
	return described
}
