/**
 * For tests: a stand-in for JSR on the loopback address, with just enough of its API for
 * `deno publish` and `deno install`. Deno is pointed at it by `JSR_URL`.
 * @module
 */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_API = /^\/api\/scopes\/(\w+)\/packages\/(\w+)(?:\/versions\/([\w.-]+))?$/;

/** Keeps what is published in `folder`. Hold it with `await using`. */
export function startRegistry(folder: string): Deno.HttpServer<Deno.NetAddr> {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    const [, scope, name, version] = PACKAGE_API.exec(pathname) ?? [];
    if (version && request.method === "POST") {
      unpack(join(folder, `@${scope}`, name), version, await request.bytes());
      return Response.json({ id: version, status: "success", error: null });
    }
    if (name && !version) return Response.json({ latestVersion: null });
    const file = join(folder, pathname);
    return existsSync(file)
      ? new Response(readFileSync(file))
      : Response.json({ code: "notFound", message: pathname }, { status: 404 });
  });
}

function unpack(home: string, version: string, archive: Uint8Array): void {
  const folder = join(home, version);
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", "-"], { cwd: folder, input: archive, stdio: "pipe" });
  const manifest = Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
      .map((entry) => {
        const path = join(entry.parentPath, entry.name);
        const bytes = readFileSync(path);
        const checksum = `sha256-${createHash("sha256").update(bytes).digest("hex")}`;
        return [path.slice(folder.length), { size: bytes.length, checksum }];
      }),
  );
  const declared = JSON.parse(readFileSync(join(folder, "deno.json"), "utf8")).exports;
  const exports = typeof declared === "string" ? { ".": declared } : declared;
  writeFileSync(`${folder}_meta.json`, JSON.stringify({ manifest, exports }));
  writeFileSync(join(home, "meta.json"), JSON.stringify({ versions: { [version]: {} } }));
}
