// `node tsc_errors.cjs NODE_MODULES TSCONFIG FILE…` prints the native compiler's errors in some files.
// Its command line would check all that they import too, and its API runs only in Node.

const { createRequire } = require("node:module");
const { resolve } = require("node:path");
const process = require("node:process");

const [modules, config, ...files] = process.argv.slice(2);
const { API } = createRequire(`${modules}/`)("typescript/sync");
const compiler = new API();
const own = config ? compiler.parseConfigFile(config) : { options: {}, fileNames: [] };
const referenced = (own.projectReferences ?? []).filter(({ path }) => path.endsWith(".json"))
  .map(({ path }) => compiler.parseConfigFile(path));
const projectOf = (file) =>
  referenced.find(({ fileNames }) => fileNames.includes(resolve(file))) ?? own;
const errors = [...new Set(files.map(projectOf))]
  .flatMap((project) => errorsIn(project, files.filter((file) => projectOf(file) === project)));
compiler.close();
process.stdout.write(JSON.stringify(errors));

function errorsIn({ options, fileNames }, files) {
  // A shared configuration may be missing with its package, so modules are found in the widest way.
  const usual = "--strict --target esnext --module preserve --jsx preserve";
  const checks = Object.entries(options)
    .filter(([name]) => /^(strict|noImplicit|noUnchecked|exact|experimental)/.test(name));
  const paths = Object.entries(options.paths ?? {})
    .map(([alias, targets]) => [alias, targets.map((to) => resolve(options.pathsBasePath, to))]);
  const ambient = fileNames.filter((name) => name.endsWith(".d.ts"));
  const program = compiler.createProgram([...files.map((file) => resolve(file)), ...ambient], {
    ...compiler.parseCommandLine(usual.split(" ")).options,
    ...Object.fromEntries(checks),
    paths: Object.fromEntries(paths),
    types: [],
  });
  return files.flatMap((file) =>
    program.getSemanticDiagnostics(resolve(file)).map(({ code, text, startPosition }) => (
      { file, line: startPosition.line + 1, message: `TS${code} ${text}` }
    ))
  );
}
