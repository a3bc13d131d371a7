// Writes dist/, which is committed and embedded in the binary. The same sources give the same bytes.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const read = (path) => readFileSync(path, "utf8");

function notice(name) {
  const folder = `node_modules/${name}`;
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .sort();
  if (texts.length === 0) throw new Error(`${name} is in the bundle, but has no licence file`);
  const { version } = JSON.parse(read(`${folder}/package.json`));
  return [`== ${name} ${version} ==`, ...texts.map((file) => read(`${folder}/${file}`).trim())].join("\n\n");
}

rmSync("dist", { recursive: true, force: true });
cpSync("static", "dist", { recursive: true });

const banner = "/*! Third-party licences: licenses.txt, beside this file */";
const { metafile } = await build({
  entryPoints: { page: "src/main.tsx", docs: "src/docs/main.ts" },
  outdir: "dist/assets",
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox121", "safari17.5"],
  loader: { ".yaml": "text" },
  banner: { js: banner },
  metafile: true,
});

// Swagger UI comes built. Its source maps are left out, so the links to them go too.
for (const file of ["swagger-ui-bundle.js", "swagger-ui-bundle.js.LICENSE.txt", "swagger-ui.css"]) {
  const text = read(`node_modules/swagger-ui-dist/${file}`);
  writeFileSync(`dist/assets/${file}`, text.replace(/\/[/*]# sourceMappingURL=\S+\s*$/, ""));
}

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/(?<=^node_modules\/)(@[^/]+\/)?[^/]+/g) ?? [],
);
const notices = [...new Set([...bundled, "swagger-ui-dist"])].sort().map(notice);
notices.push("The notices of the code inside Swagger UI are in swagger-ui-bundle.js.LICENSE.txt, beside this file.");
writeFileSync("dist/assets/licenses.txt", `${notices.join("\n\n\n")}\n`);
