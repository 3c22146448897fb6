import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "build", "packages/**/*.d.ts"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
  { files: ["packages/**/*.js"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommended],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-new-func": "error",
      // A routine may have nothing to wait for and still has to be a generator.
      "require-yield": "off",
      "@typescript-eslint/await-thenable": "error",
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    // The VM also runs in a browser.
    files: ["src/**/*.{ts,tsx}"],
    ignores: ["src/cli/**", "src/api/node/**", "src/installation/**", "src/host/node/**", "src/cache/node/**"],
    rules: { "no-restricted-globals": ["error", "process", "Buffer", "require", "setImmediate", "global"] },
  },
);
