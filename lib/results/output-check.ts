import type { CheckResult } from '../forms/issues';
import { SchemaCheck } from '../forms/schema-check';
import { stringifyJson } from '../json/exact';
import { type JsonObject, type JsonValue, valueAt } from '../json/value';

/** How a result's structured content keeps its tool's `outputSchema`. Undefined where the rule does not apply. */
export function checkOutput(
  tool: JsonObject | undefined,
  result: JsonValue | undefined,
): CheckResult | undefined {
  if (tool?.outputSchema == null || result === undefined || valueAt(result, 'isError') === true)
    return undefined;
  const structured = valueAt(result, 'structuredContent');
  if (structured === undefined)
    return {
      issues: [
        {
          pointer: '',
          message: 'The tool declares an output schema, but the result has no structured content.',
        },
      ],
    };
  return new SchemaCheck(tool.outputSchema).check(stringifyJson(structured));
}
