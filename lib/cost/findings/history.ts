import { formatDateTime } from '../../format';
import { changedFields } from '../compare';
import { definitionOf, withinDepth } from '../definition';
import type { Check } from './check';

export const unstableOrder: Check = ({ server }) =>
  server.wasReordered ? [{ message: 'The server has listed these same tools in different orders.' }] : [];

export const missingCacheHints: Check = ({ server: { cacheHints } }) => {
  if (!cacheHints) return [];
  const missing = (['ttlMs', 'cacheScope'] as const).filter((hint) => cacheHints[hint] === undefined);
  if (missing.length > 0)
    return [{ message: `The listing has no ${missing.join(' or ')}, which its protocol revision requires.` }];
  if ((cacheHints.ttlMs ?? 0) > 0) return [];
  return [
    {
      severity: 'info',
      message: `The listing has ttlMs ${cacheHints.ttlMs}, so a client must fetch it again each time.`,
    },
  ];
};

export const changedDefinition: Check = function* ({ server: { previous, instructions }, tools }) {
  if (!previous) return;
  const since = `since it was seen on ${formatDateTime(previous.seenAt)}`;
  if (
    previous.instructions !== undefined &&
    instructions !== undefined &&
    previous.instructions !== instructions
  )
    yield { message: `The server's instruction text has changed ${since}.` };
  const before = new Map(previous.tools.map((tool) => [definitionOf(tool).name, tool]));
  for (const at of tools) {
    const earlier = before.get(at.cost.name);
    const fields = earlier ? changedFields(withinDepth(earlier), at.tool) : [];
    if (fields.length > 0)
      yield { at, path: fields.slice(0, 1), message: `Its ${fields.join(' and ')} changed ${since}.` };
  }
};
