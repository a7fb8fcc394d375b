import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
    { ignores: ["build", "dist", "tests/data", "web/dist", "web/src/generated"] },
    js.configs.recommended,
    ...typescript.configs.strict,
    // In the source, tsc knows which names exist.
    { rules: { "no-undef": "off", "@typescript-eslint/no-invalid-void-type": "off" } },
    {
        files: ["tests/**", "web/tests/**"],
        rules: { "no-undef": "error" },
        // rig.js puts the last two in every page.
        languageOptions: {
            globals: {
                ...globals.node,
                ...globals.browser,
                bellcote: false,
                kit: false,
            },
        },
    },
    // Emscripten's linker must be able to read it.
    {
        files: ["src/host/emscripten/browser.js"],
        rules: {
            "no-restricted-syntax": [
                "error",
                "ChainExpression",
                "LogicalExpression[operator='??']",
                "VariableDeclarator[id.type!='Identifier']",
            ],
        },
    },
    // These take their tests from runner.js, which gives them a time limit and closes what they open.
    { files: ["web/tests/*.test.js"], rules: { "no-restricted-imports": ["error", "node:test"] } },
];
