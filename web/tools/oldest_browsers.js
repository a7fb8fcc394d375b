// The oldest browsers that the package is for. esbuild holds its syntax to them, and too_new.js what it calls.

/** By the names that both esbuild and MDN's data have. */
export const OLDEST_BROWSERS = { chrome: 91, firefox: 114, safari: 15.2 };

export const ESBUILD_TARGET = Object.entries(OLDEST_BROWSERS).map(([name, version]) => `${name}${version}`);
