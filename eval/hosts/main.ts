/**
 * `deno task test:hosts [HOST…] [--filter TEXT]`: builds ripple, installs the real hosts, and runs
 * the tests in this folder. `RIPPLE_TEST_HOSTS_LOG` names a file for all that each model heard.
 * @module
 */

import { join } from "node:path";
import { build } from "../../scripts/build.ts";
import { ROOT } from "../../scripts/project.ts";
import { installTestDependencies } from "../../scripts/test_deps.ts";
import { whyNotIsolated } from "./isolated.ts";
import { installHost, REAL_HOSTS, type RealHost } from "./programs.ts";

function refuse(message: string): never {
  console.error(`error: ${message}`);
  Deno.exit(2);
}

const firstFlag = Deno.args.findIndex((word) => word.startsWith("-"));
const named = firstFlag < 0 ? Deno.args : Deno.args.slice(0, firstFlag);
const wrong = named.find((name) => !REAL_HOSTS.includes(name as RealHost));
if (wrong) refuse(`Cannot test host "${wrong}": choose among ${REAL_HOSTS.join(", ")}`);
const obstacle = whyNotIsolated();
if (obstacle) refuse(`Cannot isolate a host: ${obstacle}`);

const hosts = named.length > 0 ? named as RealHost[] : REAL_HOSTS;
installTestDependencies();
hosts.forEach(installHost);
const built = join(ROOT, ".cache", "hosts-build");
if (!Deno.env.get("RIPPLE_BIN")) await build(built);
const flags = ["-A", "--no-check", "--parallel", ...Deno.args.slice(named.length)];
const tests = new Deno.Command(Deno.execPath(), {
  args: ["test", ...flags, import.meta.dirname!],
  env: {
    RIPPLE_TEST_HOSTS: hosts.join(),
    RIPPLE_BIN: Deno.env.get("RIPPLE_BIN") || join(built, "ripple"),
  },
});
Deno.exit((await tests.spawn().status).code);
