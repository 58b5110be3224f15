import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Temporary home, project, data and system folders, so that no test can see this machine's own. */
export function createSandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'loupe-test-')));
  const [home, project, system] = ['home', 'project', 'system'].map((name) => {
    mkdirSync(join(root, name));
    return join(root, name);
  });
  const data = join(root, 'data');
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(CLAUDE_|CODEX_|ANTHROPIC_|XDG_|DBUS_|MCP_(?!LOUPE_BROWSER)|FORCE_COLOR|NODE_EXTRA_CA_CERTS|(https?|all|no)_proxy$)/i.test(
        name,
      ),
  );
  const env: Record<string, string> = {
    ...Object.fromEntries(inherited),
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, 'AppData', 'Roaming'),
    MCP_LOUPE_HOME: data,
    MCP_LOUPE_SYSTEM_ROOT: system,
    MCP_LOUPE_KEYCHAIN: 'off',
  };
  return {
    root,
    home,
    project,
    system,
    data,
    env,
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

export type Sandbox = ReturnType<typeof createSandbox>;

/** Gives this process the sandbox's environment in place of its own. */
export function enterSandbox({ env }: Sandbox) {
  // Installs may need the extra certificates. They slow every start of Node, so the sandbox goes without.
  for (const name of Object.keys(process.env)) if (name !== 'NODE_EXTRA_CA_CERTS') delete process.env[name];
  Object.assign(process.env, env);
}
