import { isDeepStrictEqual } from 'node:util';
import { applyPatch } from 'diff';
import { LoupeError } from '../../errors';
import { asArray, asObject } from '../../json/value';
import type { Definition } from '../adapter';
import type { Host } from '../discover';
import { applyChanges } from '../files/change';
import { ConfigFile } from '../files/config-file';
import { type Edit, editConfig } from '../files/edit';
import type { KeyPath } from '../files/outline';
import { templatesOf } from '../launch';
import { asExpanded, asWritten } from '../template';
import { AS_WRITTEN, entryFor } from '../writing/entries';
import { forgetWrapRecord, readWrapRecord, type WrapRecord } from './ledger';
import { replaceTransport, transportFile, transportKeysOf, type WrapPlan } from './plan';
import { type Recorded, recordedBy } from './recorded';

/** Takes the recorder out of an entry, and keeps whatever the user has changed in it since. */
function restoringEdits(
  { host, path }: Definition,
  file: ConfigFile,
  { inner, innerArgsFrom }: Recorded,
  record?: WrapRecord,
): Edit[] {
  if (inner.transport !== 'stdio') {
    const isUntouched = record && isDeepStrictEqual(record.wrapped, transportKeysOf(file.at(path)));
    return replaceTransport(file, path, isUntouched ? record.original : entryFor(host, inner, AS_WRITTEN));
  }
  const args = [...path, 'args'];
  const keepsArgs = asArray(file.at(args))?.length !== innerArgsFrom || record?.original.args !== undefined;
  const removals = keepsArgs
    ? Array.from({ length: innerArgsFrom }, () => ({ remove: [...args, 0] }))
    : [{ remove: args }];
  return [{ set: [...path, 'command'], value: asWritten(inner.command) }, ...removals];
}

/** Whether the entry is a private copy of a project server, which goes away whole. */
function isCopy(
  { definitions }: Host,
  { scope, name }: Definition,
  { inner }: Recorded,
  record?: WrapRecord,
): boolean {
  if (record) return record.existingSteps !== undefined;
  const original = definitions.find((other) => other.scope === 'project' && other.name === name)?.launch;
  return (
    scope === 'local' &&
    !!original &&
    isDeepStrictEqual(templatesOf(original).map(asExpanded), templatesOf(inner).map(asExpanded))
  );
}

/** A copy's path, or that of the outermost object that was made for it and holds nothing else. */
function outermostOwned(file: ConfigFile, path: KeyPath, existingSteps: number): KeyPath {
  const parent = path.slice(0, -1);
  const isOwned =
    path.length > 0 &&
    parent.length > existingSteps &&
    Object.keys(asObject(file.at(parent)) ?? {}).length === 1;
  return isOwned ? outermostOwned(file, parent, existingSteps) : path;
}

/** A saved patch also brings back comments, quoting and order. It is used only where it gives the same values. */
function withOriginalText(
  file: ConfigFile,
  path: KeyPath,
  restored: ConfigFile,
  record?: WrapRecord,
): string {
  const moved = file.placeOf(path).line - (record?.line ?? 0);
  for (const patch of record?.undo ?? []) {
    const hunks = patch.hunks.map((hunk) => ({ ...hunk, oldStart: hunk.oldStart + moved }));
    const undone = applyPatch(file.text, { ...patch, hunks }, { autoConvertLineEndings: false });
    if (undone === false) continue;
    const { flaws, value } = new ConfigFile(file.path, undone);
    const addsFlaws = flaws.some(
      ({ kind }) => kind === 'syntax' || (kind === 'trailing-comma' && file.flaws.length === 0),
    );
    if (!addsFlaws && isDeepStrictEqual(value, restored.value)) return undone;
  }
  return restored.text;
}

export function planUnwrap(host: Host, definition: Definition): WrapPlan {
  const { name, path } = definition;
  const recorded = recordedBy(definition.launch);
  if (!recorded) return { changes: [], notes: [`"${name}" is not being recorded.`], apply: () => [] };
  const file = transportFile(definition);
  if (file.format === 'markdown' || file.at([...path, 'args']) === undefined)
    throw new LoupeError(
      'invalid-input',
      `Cannot unwrap "${name}", which was wrapped by hand.`,
      `Take the recorder out of ${file.path} the same way.`,
    );

  const record = readWrapRecord(file.path, path);
  const owned =
    isCopy(host, definition, recorded, record) &&
    outermostOwned(file, path, record?.existingSteps ?? path.length);
  const edits = owned ? [{ remove: owned }] : restoringEdits(definition, file, recorded, record);
  const removesFile = owned && owned.length === 0;
  const change = {
    file: file.path,
    before: file.text,
    after: removesFile ? undefined : withOriginalText(file, path, editConfig(file, edits), record),
  };
  const apply = (): string[] => {
    const backups = applyChanges([change]);
    forgetWrapRecord(file.path, path);
    return backups;
  };
  const isEditedCopy = owned && record && !isDeepStrictEqual(record.wrapped, transportKeysOf(file.at(path)));
  return {
    changes: [change],
    notes: [
      ...(isEditedCopy
        ? ['This private copy was edited. The edits go with it, and stay only in the backup.']
        : []),
      `Restart the server in ${host.survey.label} for the change to take effect.`,
    ],
    apply,
  };
}
