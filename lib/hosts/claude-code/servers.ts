import { join } from 'node:path';
import { type Definition, placeOf, type Status } from '../adapter';
import type { ConfigFile } from '../files/config-file';
import { firstAt, present, stringsAt, type Written } from '../files/lookup';
import type { KeyPath } from '../files/outline';
import { type Launch, templatesOf } from '../launch';
import { foldersUpFrom } from '../machine';
import type { Scope, Session } from '../model';
import { STRICT_JSON, type Survey, settle, shadowedBy } from '../survey';
import { asExpanded, referencesIn } from '../template';
import { recordedBy } from '../wrap/recorded';
import { defineServer } from './entry';
import { definePluginServers } from './plugins';
import { policyBlock } from './policy';
import { claudeFolder, managedFolder, type Settings } from './settings';
import { defineSubagentServers } from './subagents';

function hasVariablesOutsideEnv(launch: Launch): boolean {
  return templatesOf(launch).some(
    (template) => template.key[0] !== 'env' && referencesIn(template).length > 0,
  );
}

/** Equal for two servers that Claude Code takes to be the same one. */
function endpointOf(launch: Launch): string {
  if (launch.transport === 'stdio') return JSON.stringify([launch.command, ...launch.args].map(asExpanded));
  const text = asExpanded(launch.url);
  if (!URL.canParse(text)) return text;
  const url = new URL(text);
  url.pathname = url.pathname.replace(/\/$/, '');
  return url.href;
}

/** Finds Claude Code's servers, and works out which of them connect. */
export class ServerResolver {
  readonly #exclusive: ConfigFile | undefined;

  constructor(
    private readonly survey: Survey,
    private readonly settings: Settings,
    private readonly session: Session,
  ) {
    this.#exclusive = survey.open(join(managedFolder(survey.machine), 'managed-mcp.json'), STRICT_JSON);
  }

  resolve(): void {
    const { survey, settings } = this;
    this.#resolveNames([
      ...this.#defineAll('managed', this.#exclusive, ['mcpServers']),
      ...this.#providedServers(),
      ...this.#defineAll('local', settings.state, [...settings.projectKey, 'mcpServers']),
      ...this.#projectFiles().flatMap((file) => this.#defineAll('project', file, ['mcpServers'])),
      ...this.#defineAll('user', settings.state, ['mcpServers']),
    ]);
    this.#resolvePlugins(definePluginServers(survey, settings));
    for (const definition of defineSubagentServers(survey, settings)) {
      settle(definition, this.#block(definition));
      if (definition.isShared && !settings.isExactFolderTrusted)
        settle(definition, {
          state: 'pending',
          reason: "A project subagent's servers wait until this exact folder is trusted.",
        });
    }
    this.#reportMisplacedFiles();
  }

  #defineAll(scope: Scope, file: ConfigFile | undefined, path: KeyPath): Definition[] {
    if (!file) return [];
    return this.survey
      .namesAt(file, path)
      .map((name) => defineServer(this.survey, this.settings, { name, scope, file, path: [...path, name] }));
  }

  #providedServers(): Definition[] {
    const provided = this.#defineAll('managed', this.settings.managed, ['managedMcpServers']);
    for (const definition of provided) {
      const { launch, name } = definition;
      if (!launch) continue;
      const isHttps = launch.transport !== 'stdio' && /^https:/i.test(asExpanded(launch.url));
      if (isHttps && !launch.headersHelper && !hasVariablesOutsideEnv(launch)) continue;
      const reason = `"${name}" is skipped: a provided server must be an https URL with no helper and no variables.`;
      this.survey.report('invalid-entry', placeOf(definition), reason, 'Move it to managed-mcp.json.', {
        server: name,
      });
      settle(definition, { state: 'invalid', reason });
    }
    return provided;
  }

  #projectFiles(): ConfigFile[] {
    const paths = foldersUpFrom(this.survey.machine.project).map((folder) => join(folder, '.mcp.json'));
    const found = paths.filter((path, index) => index === 0 || this.survey.peek(path));
    const files = present(found.map((path) => this.survey.open(path, STRICT_JSON)));
    for (const file of files) this.survey.neverRead(file, 'servers', 'Rename it to "mcpServers".');
    return files;
  }

  #reportMisplacedFiles(): void {
    const { survey } = this;
    for (const folder of new Set([join(survey.machine.project, '.claude'), claudeFolder(survey.machine)]))
      for (const name of ['.mcp.json', 'mcp.json'])
        survey.neverRead(
          survey.peek(join(folder, name)),
          'mcpServers',
          "Move it to .mcp.json in the project's own folder.",
        );
  }

  /** A name in one of the approval lists, which older versions kept in the state file. */
  #listed(files: ConfigFile[], key: string, name: string): Written<string> | undefined {
    const { state, projectKey } = this.settings;
    const names = [...stringsAt(files, [key]), ...stringsAt(present([state]), [...projectKey, key])];
    return names.find(({ value }) => value === name);
  }

  #approval({ name }: Definition): Status {
    const { layers, trustedLayers } = this.settings;
    const rejection = this.#listed(layers, 'disabledMcpjsonServers', name);
    if (rejection)
      return {
        state: 'rejected',
        reason: 'It is in "disabledMcpjsonServers", which beats any approval.',
        cause: rejection.place,
      };
    const approvalIn = (files: ConfigFile[]): Written | undefined => {
      const all = firstAt(files, ['enableAllProjectMcpServers']);
      return this.#listed(files, 'enabledMcpjsonServers', name) ?? (all?.value === true ? all : undefined);
    };
    const approval = approvalIn(trustedLayers);
    if (approval)
      return { state: 'active', reason: 'It is approved for this project.', cause: approval.place };
    if (this.session.headless)
      return { state: 'active', reason: 'A headless run connects it without approval.' };
    const untrusted = approvalIn(layers);
    return untrusted
      ? {
          state: 'pending',
          reason: 'Its approval counts only once this folder is trusted.',
          cause: untrusted.place,
        }
      : {
          state: 'pending',
          reason: 'Claude Code asks before it starts a project server, and has no answer yet.',
        };
  }

  #block({ name, scope, file, launch }: Definition): Status | undefined {
    if (this.#exclusive && scope !== 'managed')
      return {
        state: 'blocked',
        reason: 'Only managed servers load while managed-mcp.json exists.',
        cause: this.#exclusive.placeOf([]),
      };
    if (!launch) return undefined;
    const skipsAllowlist =
      scope === 'managed' && (file !== this.#exclusive || !hasVariablesOutsideEnv(launch));
    return policyBlock(this.settings, name, launch, skipsAllowlist);
  }

  #toggle({ name }: Definition): Status | undefined {
    const toggle = this.#listed([], 'disabledMcpServers', name);
    return (
      toggle && { state: 'off', reason: 'It was turned off with /mcp for this project.', cause: toggle.place }
    );
  }

  #resolveNames(ranked: Definition[]): void {
    const winners = new Map<string, Definition>();
    for (const definition of ranked.filter(({ state }) => state === 'active')) {
      const approval = definition.scope === 'project' ? this.#approval(definition) : undefined;
      const isApproved = approval === undefined || approval.state === 'active';
      definition.approval = approval;
      const winner = winners.get(definition.name);
      if (winner) this.#shadow(definition, winner);
      // A project server that is not approved leaves its name to the user's.
      else if (isApproved) winners.set(definition.name, definition);
      settle(definition, this.#block(definition));
      settle(definition, this.#toggle(definition));
      settle(definition, approval);
      if (definition.state === 'pending') this.#reportUnasked(definition);
      if (definition.state === 'active') this.#reportEvadedPolicy(definition);
    }
  }

  #shadow(definition: Definition, winner: Definition): void {
    settle(definition, shadowedBy(winner));
    if (definition.scope !== 'project' || winner.scope !== 'project') return;
    const { name } = definition;
    definition.reason = `A nearer .mcp.json also defines "${name}". Which of the two Claude Code takes is uncertain.`;
    this.survey.report('uncertain-winner', placeOf(definition), definition.reason, 'Rename or remove one.', {
      server: name,
    });
  }

  #reportUnasked(definition: Definition): void {
    this.survey.report(
      'loads-unasked',
      placeOf(definition),
      `"${definition.name}" is not approved, yet a headless run (claude -p, the SDK, cloud) would start it without asking.`,
      'Approve it, or list it in "disabledMcpjsonServers".',
      { server: definition.name },
    );
  }

  /** Policy sees only the recorder's command, so a rule that came after the wrap misses the server behind it. */
  #reportEvadedPolicy(definition: Definition): void {
    const inner = recordedBy(definition.launch)?.inner;
    const block = inner && this.#block({ ...definition, launch: inner });
    if (!block) return;
    const { name } = definition;
    const message = `"${name}" loads only because the recorder hides it from policy. ${block.reason}`;
    this.survey.report('stale-recording', placeOf(definition), message, 'Unwrap it.', {
      server: name,
      severity: 'error',
    });
  }

  #resolvePlugins(plugins: Definition[]): void {
    const enabled = new Map<string, Definition>();
    for (const definition of this.survey.definitions) {
      const endpoint = definition.launch && endpointOf(definition.launch);
      const twin = endpoint && enabled.get(endpoint);
      if (plugins.includes(definition)) {
        if (twin)
          settle(definition, {
            state: 'shadowed',
            reason: `It has the same endpoint as "${twin.name}", which wins.`,
            cause: placeOf(twin),
          });
        settle(definition, this.#block(definition));
        settle(definition, this.#toggle(definition));
      }
      if (endpoint && !twin && definition.state === 'active') enabled.set(endpoint, definition);
    }
  }
}
