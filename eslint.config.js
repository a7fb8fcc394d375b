import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
    { ignores: ["build", "tests/data", "web/dist", "web/src/generated"] },
    js.configs.recommended,
    ...typescript.configs.strict,
    // tsc knows which names exist, in JavaScript too.
    { rules: { "no-undef": "off", "@typescript-eslint/no-invalid-void-type": "off" } },
    // These take their tests from runner.js, which gives them a time limit and closes what they open.
    { files: ["web/tests/*.test.js"], rules: { "no-restricted-imports": ["error", "node:test"] } },
];
