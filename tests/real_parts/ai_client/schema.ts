// Prints the JSON Schema of the frames that any of the named installations of the AI SDK takes:
//
//   node schema.ts ai ai-newest > ai_sdk_frames.json

import { z } from "zod";

type Sdk = typeof import("ai");

// The SDK's own export throws on its data frames, and it shows its zod schema only to a handler of errors.
async function frameSchema(sdk: Sdk): Promise<z.core.$ZodType> {
  let outermost: unknown;
  z.config({ customError: (issue) => void (outermost = issue.inst) });
  await sdk.uiMessageChunkSchema().validate?.(null);
  if (!(outermost instanceof z.core.$ZodUnion)) {
    throw new Error("this SDK's frames are not a union of zod schemas");
  }
  return outermost;
}

// Its one hand-written test is that of a data frame's type.
function describeCustom(test: z.core.$ZodType, target: z.core.JSONSchema.BaseSchema): void {
  if (!z.safeParse(test, "data-x").success || z.safeParse(test, "x").success) {
    throw new Error("this SDK has a hand-written test that is not that of a data frame's type");
  }
  Object.assign(target, { type: "string", pattern: "^data-" });
}

const frames = new Set<string>();
const definitions: Record<string, unknown> = {};
const versions: string[] = [];
for (const name of process.argv.slice(2)) {
  const exported = z.toJSONSchema(await frameSchema((await import(name)) as Sdk), {
    io: "input",
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema._zod.def.type === "custom") describeCustom(zodSchema, jsonSchema);
    },
  });
  // Each export numbers its definitions from 0, so each installation gets its own place for them.
  const text = JSON.stringify(exported).replaceAll('"#/$defs/', `"#/$defs/${name}/$defs/`);
  const { anyOf, $defs } = JSON.parse(text) as { anyOf: unknown[]; $defs?: unknown };
  for (const frame of anyOf) frames.add(JSON.stringify(frame));
  definitions[name] = { $defs };
  const manifest = await import(`${name}/package.json`, { with: { type: "json" } });
  versions.push((manifest as { default: { version: string } }).default.version);
}

// One frame to a line, so that a diff names the frames that changed.
console.log(`{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "A frame that the AI SDK takes, in version ${versions.join(" or ")}",
  "anyOf": [
    ${[...frames].join(",\n    ")}
  ],
  "$defs": ${JSON.stringify(definitions)}
}`);
