/**
 * Records which route of a NestJS application answers each request that its tests make with
 * supertest. It knows nothing of ripple. `observe_node.ts --requests FILE` takes in what it wrote.
 *
 * `OBSERVED_REQUESTS=FILE jest --setupFilesAfterEnv RIPPLE/bench/frameworks/observe_supertest.cjs`
 */

const { appendFileSync } = require("node:fs");
const process = require("node:process");

const ofProject = (name) => require(require.resolve(name, { paths: [process.cwd()] }));
const HEADER = "x-observed-calls";

// A request is made where its test calls a verb, and answered on another stack.
const { Test } = ofProject("supertest");
const { serverAddress } = Test.prototype;
Test.prototype.serverAddress = function (...given) {
  const calls = [...new Error().stack.matchAll(/(\/[^():\n]+):(\d+):\d+/g)]
    .filter(([, path]) => path !== __filename && !path.includes("node_modules"))
    .map(([, path, line]) => [path, Number(line), Number(line)]);
  this.set(HEADER, encodeURI(JSON.stringify(calls)));
  return serverAddress.apply(this, given);
};

const { RouterProxy } = ofProject("@nestjs/core/router/router-proxy");
const { createProxy } = RouterProxy.prototype;
RouterProxy.prototype.createProxy = function (...given) {
  const handle = createProxy.apply(this, given);
  return (request, ...others) => {
    // Fastify's and Express's name for the route. Neither is set where none fits.
    const route = request.routeOptions?.url ?? request.route?.path;
    const calls = request.headers[HEADER];
    if (route && calls) {
      const seen = [JSON.parse(decodeURI(calls)), request.method, route];
      appendFileSync(process.env.OBSERVED_REQUESTS, `${JSON.stringify(seen)}\n`);
    }
    return handle(request, ...others);
  };
};
