import type { Store } from '@/prisma-free-db/database';
import { deleteOpenTask, insertOpenTask, listOpenTasks } from '@/prisma-free-db/open-tasks';
import { LoupeError } from '../errors';
import { approvalNeededFor } from '../servers/approvals';
import type { Catalog, CatalogEntry } from '../servers/catalog';
import type { TraceWriter } from '../traces/writer';
import type { Call } from './call';
import { Connection, openConnectionTrace } from './connection';
import { Questions } from './questions';

const KEPT_FINISHED_TASKS = 20;

export interface Activity {
  serverId: string;
  serverName: string;
  traceId: string;
  call: Call;
}

interface HubParts {
  store: Store;
  catalog: Catalog;
  writer: TraceWriter;
  announce: (topic: 'servers' | 'lists' | 'activity') => void;
}

/** The dashboard's connections, one a server. They live here and not in a page, so a reload loses nothing. */
export class Hub {
  readonly questions: Questions;
  readonly #connections = new Map<string, Connection>();
  readonly #guests = new Map<Connection, Promise<void>>();
  readonly #activity = new Map<Call, Activity>();

  constructor(private readonly parts: HubParts) {
    this.questions = new Questions(() => parts.announce('activity'));
  }

  /** The server's connection. A failed one stays until the next try, to show why. */
  find(serverId: string): Connection | undefined {
    return this.#connections.get(serverId);
  }

  require(serverId: string): Connection {
    const connection = this.find(serverId);
    if (!connection) throw new LoupeError('connection', `${serverId} is not connected.`, 'Connect it first.');
    return connection;
  }

  /** Running calls, and the tasks that ended last. */
  activity(): Activity[] {
    return [...this.#activity.values()];
  }

  /** Starts connecting, unless the server is connected already. Await the connection's `ready()` for the outcome. */
  async connect(serverId: string): Promise<Connection> {
    const { catalog, store } = this.parts;
    const entry = await catalog.get(serverId);
    const config = await catalog.unlock(entry);
    if (entry.origin === 'discovered' && approvalNeededFor(store, config))
      throw new LoupeError(
        'consent',
        `${entry.name} has not been approved.`,
        'Review it on the Servers screen.',
      );
    const existing = this.find(serverId);
    if (existing && existing.link.state !== 'failed') return existing;
    const connection = this.#open({ ...entry, config });
    this.#connections.set(serverId, connection);
    this.parts.announce('servers');
    this.#resumeTasks(serverId, connection).catch(() => {});
    return connection;
  }

  async disconnect(serverId: string): Promise<void> {
    const connection = this.find(serverId);
    this.#connections.delete(serverId);
    this.parts.announce('servers');
    await connection?.close();
  }

  /** Reconnects the servers whose tasks were running when Loupe last stopped. */
  async pickUpTasks(): Promise<void> {
    const serverIds = new Set(listOpenTasks(this.parts.store).map(({ serverId }) => serverId));
    await Promise.allSettled([...serverIds].map((serverId) => this.connect(serverId)));
  }

  /** Ends this connection with the dashboard too, though it is no server's own. `work` is what uses it. */
  adopt(connection: Connection, work: Promise<void>): void {
    this.#guests.set(connection, work);
    void work.finally(() => this.#guests.delete(connection));
  }

  async close(): Promise<void> {
    const guests = [...this.#guests].flatMap(([connection, work]) => [connection.close(), work]);
    await Promise.allSettled([
      ...guests,
      ...[...this.#connections.keys()].map((serverId) => this.disconnect(serverId)),
    ]);
  }

  #open({ id: serverId, name: serverName, config }: CatalogEntry): Connection {
    const { writer, announce } = this.parts;
    const trace = openConnectionTrace(writer, { source: 'dashboard', serverId, serverName, config });
    const connection: Connection = new Connection({
      config,
      trace,
      watch: true,
      answerInput: this.questions.askerFor(serverName, trace.id),
      onCallChange: (call) =>
        this.#onCallChange({ serverId, serverName, traceId: trace.id, call }, connection),
      onChange: (what) => {
        announce(what === 'lists' ? 'lists' : 'servers');
        // Once more when the trace is stored, since the server's last words are read from there.
        if (connection.link.state === 'failed')
          connection.close().then(
            () => announce('servers'),
            () => {},
          );
      },
    });
    return connection;
  }

  #onCallChange(activity: Activity, connection: Connection): void {
    const { call } = activity;
    if (call.isDone && !call.task) this.#activity.delete(call);
    else this.#activity.set(call, activity);
    const finished = call.isDone ? [...this.#activity.keys()].filter(({ isDone }) => isDone) : [];
    for (const old of finished.slice(0, -KEPT_FINISHED_TASKS)) this.#activity.delete(old);
    if (call.task?.isExtension && connection.link.identity?.transport === 'http')
      this.#keepTask(activity, call.task.id).catch(() => {});
    this.parts.announce('activity');
  }

  async #keepTask({ serverId, call }: Activity, taskId: string): Promise<void> {
    const task = { serverId, taskId, tool: call.name ?? '' };
    if (!call.isDone) insertOpenTask(this.parts.store, task);
    else if ((await call.outcome).status !== 'unknown') deleteOpenTask(this.parts.store, task);
  }

  async #resumeTasks(serverId: string, connection: Connection): Promise<void> {
    for (const task of listOpenTasks(this.parts.store)) {
      if (task.serverId !== serverId) continue;
      const call = await connection.start('tools/call', { name: task.tool }, { resumeTaskId: task.taskId });
      void call.outcome
        .then(({ status }) => status === 'error' && deleteOpenTask(this.parts.store, task))
        .catch(() => {});
    }
  }
}
