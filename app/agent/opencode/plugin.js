// Tells Muster which conversation this opencode is in, and whether it works, waits or rests.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, rmSync } from "node:fs";

export const Muster = async () => {
  const file = process.env.MUSTER_REPORT;
  if (!file) return {};
  const asked = file + ".asked";
  const report = (line, to = file) => {
    try {
      appendFileSync(to, line + "\n", { mode: 0o600 });
    } catch {
      // A full disk must not break the agent.
    }
  };

  // An opencode that the agent starts inherits this plugin, so the first process claims the file.
  let owner;
  try {
    owner = /^loaded (\d+)$/m.exec(readFileSync(file, "utf8"))?.[1];
  } catch {
    // Nobody has reported yet.
  }
  if (owner && owner !== String(process.pid)) return {};
  report(`loaded ${process.pid}`);

  const parents = new Map();
  const rootOf = (id) => (parents.get(id) ? rootOf(parents.get(id)) : id);
  const questions = new Set();
  // The calls that are under way, a sub-agent's too. A request for permission names only the call's id.
  const calls = new Map();
  let last;
  const say = (state, id) => {
    const line = `${state} ${rootOf(id)}`;
    if (line === last) return;
    report((last = line));
    if (state === "idle") spawn("/bin/sh", [file + ".after"], { stdio: "ignore" }).on("error", () => {});
  };

  return {
    "tool.execute.before": async ({ tool, callID }, { args }) => void calls.set(callID, { tool_name: tool, tool_input: args }),
    "tool.execute.after": async ({ callID }) => void calls.delete(callID),
    event: async ({ event: { type, properties = {} } }) => {
      const id = properties.sessionID;
      if (type === "session.created" || type === "session.updated") {
        parents.set(properties.info?.id, properties.info?.parentID);
      } else if (/^(permission|question)\.asked$/.test(type)) {
        questions.add(properties.id);
        const call = calls.get(properties.tool?.callID);
        if (call) report(`${properties.id} ${JSON.stringify(call)}`, asked);
        say("waiting", id);
      } else if (/^(permission|question)\.(replied|rejected)$/.test(type)) {
        questions.delete(properties.requestID);
        if (questions.size === 0) say("working", id);
      } else if (type === "session.status" && !parents.get(id)) {
        const { type, message, next } = properties.status ?? {};
        // At a usage limit it waits for the reset, which may be hours away.
        if (type === "retry" && next - Date.now() > 60_000) {
          report("limited " + JSON.stringify({ message, since: Date.now(), until: Math.round(next) }));
          say("idle", id);
        } else if (type === "idle") {
          questions.clear();
          calls.clear();
          rmSync(asked, { force: true });
          say("idle", id);
        } else if (questions.size === 0) {
          // opencode stays "busy" at a gate.
          say("working", id);
        }
      }
    },
  };
};
