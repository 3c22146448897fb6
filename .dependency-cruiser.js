/** The folders of src/, from the top layer down. A folder imports only from itself and from the rows below its own. */
const LAYERS = [
  ["cli"],
  ["inspector"],
  ["api"],
  ["installation"],
  ["vm"],
  ["serviceability"],
  ["debugging"],
  ["natives", "jni"],
  ["engine"],
  ["threads"],
  ["classes"],
  ["heap", "verifier"],
  ["flags"],
  ["memory"],
  ["classfile", "wasm", "host", "cache"],
  ["control"],
];

const within = (folders) => `^src/(${folders.join("|")})/`;
const NODE_ONLY = within(["cli", "api/node", "installation", "host/node", "cache/node"]);

const layerRules = LAYERS.flatMap((row, depth) =>
  row.map((folder) => ({
    name: `${folder}-imports-downwards`,
    from: { path: within([folder]) },
    to: { path: "^src/", pathNot: within([folder, ...LAYERS.slice(depth + 1).flat()]) },
  })),
);

const rules = [
  ...layerRules,
  { name: "every-folder-has-a-layer", from: {}, to: { path: "^src/", pathNot: within(LAYERS.flat()) } },
  {
    name: "no-run-time-cycles",
    from: { path: "^src/" },
    to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
  },
  { name: "no-node-modules-in-portable-code", from: { pathNot: NODE_ONLY }, to: { dependencyTypes: ["core"] } },
  { name: "no-node-host-in-portable-code", from: { pathNot: NODE_ONLY }, to: { path: NODE_ONLY } },
  { name: "no-tests-or-scripts-in-the-product", from: { path: "^src/" }, to: { path: "^(test|scripts)/" } },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: "error" })),
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
  },
};
