import type { Call } from '@/lib/connections/call';
import { formatBytes } from '@/lib/format';
import { stringifyJson } from '@/lib/json/exact';
import { asString, type JsonValue, valueAt } from '@/lib/json/value';
import { paint, remark, safe } from './output';

/** A content block or a resource's contents, for people. Binary data is named, not printed. */
export function describeContent(block: JsonValue | undefined): string {
  const content = valueAt(block, 'resource') ?? block;
  const text = asString(valueAt(content, 'text'));
  if (text !== undefined) return safe(text);
  const data = asString(valueAt(content, 'data') ?? valueAt(content, 'blob'));
  const uri = asString(valueAt(content, 'uri'));
  if (data === undefined && uri === undefined) return safe(stringifyJson(block ?? null, 2));
  const size =
    data === undefined ? undefined : `${formatBytes(Buffer.byteLength(data, 'base64'))}; --json has the data`;
  return paint(
    'dim',
    `[${[valueAt(block, 'type'), uri, valueAt(content, 'mimeType'), size].filter(Boolean).join(' ')}]`,
  );
}

/** Writes a line on stderr each time that a call's progress or its task's status changes, at most ten a second. */
export function progressReporter(): (call: Call) => void {
  let shown = { task: '', progress: '', at: 0 };
  return ({ progress, task }) => {
    const status = task?.history.at(-1);
    const taskLine =
      task && status ? `task ${task.id}: ${[status.status, status.message].filter(Boolean).join(', ')}` : '';
    const amount = progress?.total ? `${progress.progress}/${progress.total}` : progress?.progress;
    const progressLine = progress ? `progress ${amount} ${progress.message ?? ''}`.trim() : '';
    if (taskLine !== shown.task) remark(taskLine);
    shown.task = taskLine;
    if (
      progressLine === shown.progress ||
      (Date.now() - shown.at < 100 && progress?.progress !== progress?.total)
    )
      return;
    remark(progressLine);
    shown = { task: taskLine, progress: progressLine, at: Date.now() };
  };
}
