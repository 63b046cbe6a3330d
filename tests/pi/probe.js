// A Pi extension for tests/pi.rs. It offers every tool that Pi has, and reports what Pi itself
// knows about them. With PROBE_HOLD set, a call that passes Pi's schema fails with that text
// instead of running.
import { writeFileSync } from "node:fs";
import { createReadOnlyTools } from "@earendil-works/pi-coding-agent";

export default function (pi) {
  pi.on("session_start", () => {
    pi.setActiveTools(pi.getAllTools().map((tool) => tool.name));
    const readOnly = createReadOnlyTools(process.cwd()).map((tool) => tool.name);
    writeFileSync(process.env.PROBE_READ_ONLY_FILE, readOnly.join("\n"));
  });
  const reason = process.env.PROBE_HOLD;
  pi.on("tool_call", () => (reason ? { block: true, reason } : undefined));
}
