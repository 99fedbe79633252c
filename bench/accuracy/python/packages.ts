/**
 * The Python packages that ripple is measured on.
 * @module
 */

import type { PythonPackage } from "../../corpus.ts";

/** A package whose source distribution holds its tests. */
export interface TestedPackage extends PythonPackage {
  /** What pytest needs to run the suite from the root of the source. */
  readonly pytestArgs: readonly string[];
}
