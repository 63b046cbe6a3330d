import js from "@eslint/js";

const globals = { Buffer: "readonly", URL: "readonly", console: "readonly", process: "readonly", setTimeout: "readonly" };

export default [js.configs.recommended, { languageOptions: { globals } }];
