import { asArray, asObject, isJsonObject, type JsonObject, type JsonValue, valueAt } from '../../json/value';
import { schemaNodes, UNION_KEYWORDS } from '../schema-nodes';
import { refusedPropertyName, rootUnion } from './api-rules';
import type { Rewrite } from './codex-schema';
import { metaSchemaProblem } from './meta-schema';

function flatten(root: JsonObject): JsonObject {
  const flat: JsonObject = { ...root, type: 'object' };
  const members = [root, ...UNION_KEYWORDS.flatMap((keyword) => asArray(root[keyword]) ?? [])];
  flat.properties = Object.fromEntries(
    members.flatMap((member) => Object.entries(asObject(valueAt(member, 'properties')) ?? {})),
  );
  for (const keyword of UNION_KEYWORDS) delete flat[keyword];
  return flat;
}

/** The schema that Claude Code sends, or why it leaves the tool out. */
export function rewriteForClaudeCode(original: JsonValue, flattensRootUnions: boolean): Rewrite {
  const union = rootUnion(original);
  const schema = union && flattensRootUnions && isJsonObject(original) ? flatten(original) : original;
  if (union && !flattensRootUnions) return { schema, changes: [], dropped: `its schema has a root ${union}` };

  const name = refusedPropertyName(schema);
  if (name !== undefined)
    return { schema, changes: [], dropped: `the API refuses the parameter name ${JSON.stringify(name)}` };
  const problem = metaSchemaProblem(schemaNodes(schema));
  if (problem) return { schema, changes: [], dropped: `its schema is invalid: ${problem}` };
  return { schema, changes: union ? [`The root ${union} is merged into one object.`] : [] };
}
