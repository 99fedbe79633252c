/**
 * Apart from the policy's code, so that a look for the file loads no parser.
 * @module
 */

export const POLICY_PATH = ".ripple/policy.json";
