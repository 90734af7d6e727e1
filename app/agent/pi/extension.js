// Tells Muster which conversation this pi is in, and whether it works, waits or rests.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";

export default (pi) => {
  const { MUSTER_REPORT: file, MUSTER_PI_TRUSTED: trusted, MUSTER_PI_INSTRUCTIONS: instructions } = process.env;
  if (!file) return;

  // A sub-agent may load this too, and has no terminal.
  const on = (event, handle) => pi.on(event, (details, context) => (context.mode === "tui" ? handle(details, context) : undefined));

  let state;
  const tell = (next, { sessionManager }, before = "") => {
    state = next;
    try {
      appendFileSync(file, `${before}${state} ${sessionManager.getSessionId()}\n`, { mode: 0o600 });
    } catch {
      // pi would show the failure of a full disk at every turn.
    }
    if (state === "idle") spawn("/bin/sh", [file + ".after"], { stdio: "ignore" }).on("error", () => {});
  };

  on("session_start", (_, context) => {
    const transcript = context.sessionManager.getSessionFile();
    tell("idle", context, transcript ? `transcript ${JSON.stringify(transcript)}\n` : "");
  });
  on("agent_start", (_, context) => tell("working", context));
  // Not agent_end, after which pi may retry, compact or take a queued message.
  on("agent_settled", (_, context) => tell("idle", context));
  // pi asks nothing itself, but other extensions do. A dialog between turns is none of a turn's.
  on("ui_prompt_start", (_, context) => void (state === "working" && tell("waiting", context)));
  on("ui_prompt_end", (_, context) => void (state === "waiting" && tell("working", context)));

  // The flag --approve would also trust any other folder that /resume leads to.
  if (trusted) pi.on("project_trust", ({ cwd }) => ({ trusted: cwd === trusted ? "yes" : "undecided" }));

  // The flag --append-system-prompt would take the place of the user's APPEND_SYSTEM.md.
  if (instructions) {
    on("before_agent_start", ({ systemPromptOptions: options }) => {
      options.sections = { ...options.sections, muster: instructions };
    });
  }
};
