import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
    { ignores: ["build", "tests/data", "web/dist", "web/src/generated"] },
    js.configs.recommended,
    ...typescript.configs.strict,
    // tsc knows which names exist, in JavaScript too.
    { rules: { "no-undef": "off", "@typescript-eslint/no-invalid-void-type": "off" } },
];
