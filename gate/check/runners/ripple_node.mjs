// A reporter for `node --test`: one JSON line for each test, with the titles around it.
import { resolve } from "node:path";

export default async function* report(events) {
  const titles = [];
  const errors = new Map();
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    // Newer Nodes name a file here as it was given, and elsewhere by its absolute path.
    const file = resolve(data?.file ?? ".");
    if (type === "test:stderr" && /^\w*Error\b/m.test(data.message) && !errors.has(file)) {
      errors.set(file, data.message);
    }
    if (type !== "test:pass" && type !== "test:fail") continue;

    // A file that crashed, or holds no test, is reported as a test with the file's name.
    const isFile = data.nesting === 0 && data.line === 1 && data.file?.endsWith(data.name);
    const isGroup = isFile || data.details.type === "suite";
    const { error } = data.details;
    if (error ? error.failureType === "subtestsFailed" : isGroup && !data.skip) continue;
    const failure = isGroup ? "error" : "failed";
    yield JSON.stringify({
      file,
      titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name],
      status: data.skip || data.todo ? "skipped" : error ? failure : "passed",
      message: error && ((isFile && errors.get(file)) || String(error.cause ?? error)),
    }) + "\n";
  }
}
