import { basename, sep } from 'node:path';
import type { Machine } from './machine';
import {
  ANY_REFERENCE,
  type Expand,
  expander,
  HOME_PATH,
  knownPath,
  PROJECT_PATH,
  type Reference,
  unexpanded,
  variable,
} from './template';

/** The variables of VS Code, which Cursor shares apart from its inputs. */
export function editorExpander(
  { env, home, project }: Machine,
  input?: (id: string, source: string) => Reference,
): Expand {
  const paths = new Map<string, [name: string, value: string]>([
    ['workspaceFolder', [PROJECT_PATH, project]],
    ['userHome', [HOME_PATH, home]],
    ['workspaceFolderBasename', ['project name', basename(project)]],
    ['pathSeparator', ['separator', sep]],
    ['/', ['separator', sep]],
  ]);
  return expander(ANY_REFERENCE, ([source, inside = '']) => {
    const path = paths.get(inside);
    if (path) return knownPath(path[0], source, path[1]);
    if (inside.startsWith('env:')) return variable(env, { name: inside.slice('env:'.length), source }, '');
    if (input && inside.startsWith('input:')) return input(inside.slice('input:'.length), source);
    return unexpanded(source);
  });
}
