// Bundles the editor into ../assets, with the licences of what it takes in. With --check it only compares.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

process.chdir(import.meta.dirname);
const target = "../assets/editor.bundle.js";

const { outputFiles, metafile } = await build({
  absWorkingDir: import.meta.dirname, entryPoints: ["editor/editor.js"], outfile: target, bundle: true, minify: true, format: "esm", target: "es2023",
  lineLimit: 500, legalComments: "none", metafile: true, write: false,
});

const used = Object.entries(metafile.outputs[target].inputs).filter(([, input]) => input.bytesInOutput > 0);
const packages = new Set(used.map(([file]) => file.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1]).filter(Boolean));
const byLicence = Map.groupBy([...packages].sort(), (name) => readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim());
const licences = [...byLicence].map(([text, names]) => `${names.join(", ")}\n\n${text}`).join("\n\n");
const bundle = `/* Made by "npm run bundle" in server/web/tooling. Do not edit. It holds:\n\n${licences}\n*/\n${outputFiles[0].text}`;

if (!process.argv.includes("--check")) {
  writeFileSync(target, bundle);
} else if (readFileSync(target, "utf8") !== bundle) {
  console.error("server/web/assets/editor.bundle.js is not what its sources give. Run: npm run bundle --prefix server/web/tooling");
  process.exitCode = 1;
}
