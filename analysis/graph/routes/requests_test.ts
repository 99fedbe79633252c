import assert from "node:assert/strict";
import { graphOf } from "../../query/testing.ts";

const APP = `from fastapi import FastAPI
app = FastAPI()
@app.get("/a")
def a(): ...
@app.get("/b")
def b(): ...
`;
const HELPER = `class Api:
    def load(self, url):
        return self.client.get(url)
`;

async function requestsIn(files) {
  const { routes } = await graphOf({ "app.py": APP, ...files });
  return routes.requests.map(({ file, routes }) => `${file.path} ${routes.map((it) => it.label)}`);
}

Deno.test("a wrapper that arrives as an argument makes the request of its caller", async () => {
  const using = (url) =>
    `from api import Api\ndef run(api):\n    api.load(${url})\ndef start():\n    run(Api())\n`;
  assert.deepEqual(
    await requestsIn({
      "api.py": HELPER,
      "jobs.py": using('"/a"'),
      "tests/test_b.py": using('"/b"'),
      "tests/test_any.py": using("input()"),
    }),
    ["jobs.py GET /a", "tests/test_any.py ", "tests/test_b.py GET /b"],
  );
});

Deno.test("a handler may be a wrapper too", async () => {
  const proxy = `import httpx
@app.get("/proxy")
def proxy(url):
    return httpx.get(url)
def warm():
    proxy("/a")
`;
  assert.deepEqual(await requestsIn({ "app.py": APP + proxy }), ["app.py GET /a"]);
});

Deno.test("a wrapper whose name stands in too many files keeps its unknown URL", async () => {
  const files = { "api.py": HELPER, "jobs.py": 'from api import Api\nApi().load("/a")\n' };
  assert.deepEqual(await requestsIn(files), ["jobs.py GET /a"]);
  for (let n = 0; n < 600; n++) files[`other${n}.py`] = "import json\njson.load\n";
  assert.deepEqual(await requestsIn(files), ["api.py "]);
});
