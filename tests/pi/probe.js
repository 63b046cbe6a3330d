// A Pi extension for tests/pi.rs. It offers every tool that Pi has, and reports what Pi itself
// knows about them. With PROBE_HOLD set, a call that passes Pi's schema fails with that text
// instead of running.
import { existsSync, writeFileSync } from "node:fs";
import { createReadOnlyTools } from "@earendil-works/pi-coding-agent";

// A session can start twice, and the second time it has the tools that were set below.
function report(name, tools) {
  const file = `${process.env.HOME}/${name}`;
  if (!existsSync(file)) writeFileSync(file, tools.join("\n"));
}

export default function (pi) {
  pi.on("session_start", () => {
    report("active", pi.getActiveTools());
    report("read-only", createReadOnlyTools(process.cwd()).map((tool) => tool.name));
    pi.setActiveTools(pi.getAllTools().map((tool) => tool.name));
  });
  const reason = process.env.PROBE_HOLD;
  pi.on("tool_call", () => (reason ? { block: true, reason } : undefined));
}
