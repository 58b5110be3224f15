import { createRequire, isBuiltin } from 'node:module';
import { relative } from 'node:path';
import type { Plugin } from 'esbuild';

const NAMESPACE = 'required';
const require = createRequire(import.meta.url);

/** Each export is read only if the bundle uses it. */
function facadeOf(name: string): string {
  const members = Object.keys(require(name)).map(
    (key, index) =>
      `const member${index} = /* @__PURE__ */ read('${key}'); export { member${index} as ${key} };`,
  );
  return `const whole = require('${name}'); export default whole; const read = (key) => whole[key]; ${members.join('')}`;
}

/**
 * Turns imports of Node's own modules and of SQLite into `require` calls, for a quicker start. An `import` makes
 * Node scan a CommonJS package, and load all that its own modules export lazily, such as fetch for `node:http`.
 */
export const requireExternals: Plugin = {
  name: 'require-externals',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer }) => {
      if (kind !== 'import-statement' || !(isBuiltin(path) || path === 'better-sqlite3')) return undefined;
      // A copy for each importer stays in that one's chunk. A shared one would become a file of its own.
      return {
        path,
        namespace: NAMESPACE,
        suffix: `?${relative(process.cwd(), importer)}`,
        sideEffects: false,
      };
    });
    bundler.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({ contents: facadeOf(path) }));
  },
};
