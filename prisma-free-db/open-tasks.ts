import { type Store, sql } from './database';

export interface OpenTask {
  serverId: string;
  taskId: string;
  tool: string;
}

export function listOpenTasks(store: Store): OpenTask[] {
  return sql<OpenTask>(store, 'SELECT server_id AS serverId, task_id AS taskId, tool FROM open_tasks').all();
}

export function insertOpenTask(store: Store, task: OpenTask): void {
  sql(
    store,
    'INSERT OR IGNORE INTO open_tasks (server_id, task_id, tool) VALUES (@serverId, @taskId, @tool)',
  ).run(task);
}

export function deleteOpenTask(store: Store, task: OpenTask): void {
  sql(store, 'DELETE FROM open_tasks WHERE server_id = ? AND task_id = ?').run(task.serverId, task.taskId);
}
