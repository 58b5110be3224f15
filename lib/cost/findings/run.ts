import { childPointer } from '../../json/pointer';
import { asString } from '../../json/value';
import { countDefinition, countText } from '../count';
import { present } from '../hosts/present';
import type { ModelId } from '../models';
import { countPart } from '../parts';
import type { Priced, PricedTool } from '../price';
import { sumOf } from '../pricing';
import type { AuditedServer, Check, Draft, Subject } from './check';
import { cutByHost, droppedTool, malformedTool, rejectedName, rejectedSchema } from './compatibility';
import { missingDescription, openObject, unboundedList, undescribedParameters } from './design';
import { applyEdits, type Edit } from './edits';
import { byImportance, type Finding } from './finding';
import { changedDefinition, missingCacheHints, unstableOrder } from './history';
import { nameCollision, overlappingTools } from './overlap';
import { repeatedSchema, repeatedText } from './repeats';
import { opaqueOutput, oversizedResult, unhelpfulError } from './results';
import { RULES, type RuleId } from './rules';
import { crossToolInstructions, invisibleCharacters, modelInstructions } from './trust';
import { generatedTitles, hugeEnum, longDescription, paddedDescription, unusedDefs } from './waste';

const CHECKS: Record<RuleId, Check> = {
  'unused-defs': unusedDefs,
  'generated-titles': generatedTitles,
  'padded-description': paddedDescription,
  'long-description': longDescription,
  'repeated-text': repeatedText,
  'repeated-schema': repeatedSchema,
  'huge-enum': hugeEnum,
  'malformed-tool': malformedTool,
  'rejected-name': rejectedName,
  'rejected-schema': rejectedSchema,
  'dropped-tool': droppedTool,
  'cut-by-host': cutByHost,
  'name-collision': nameCollision,
  'overlapping-tools': overlappingTools,
  'missing-description': missingDescription,
  'undescribed-parameters': undescribedParameters,
  'open-object': openObject,
  'unbounded-list': unboundedList,
  'unhelpful-error': unhelpfulError,
  'opaque-output': opaqueOutput,
  'oversized-result': oversizedResult,
  'unstable-order': unstableOrder,
  'missing-cache-hints': missingCacheHints,
  'invisible-characters': invisibleCharacters,
  'model-instructions': modelInstructions,
  'cross-tool-instructions': crossToolInstructions,
  'changed-definition': changedDefinition,
};

export function subjectsOf({ servers, pricing, limits }: Priced): Subject[] {
  const shown = servers.map(({ listing, tools }) => ({
    server: listing,
    tools: tools.filter(({ cost }) => cost.state !== 'hidden'),
  }));
  const allTools = shown.flatMap(({ tools }) => tools);
  return shown.map(({ server, tools }) => ({ server, tools, allTools, pricing, limits }));
}

export function draftsOf(rule: RuleId, subjects: Subject[]): Array<[AuditedServer, Draft]> {
  return subjects.flatMap((subject) =>
    Array.from(CHECKS[rule](subject), (draft): [AuditedServer, Draft] => [subject.server, draft]),
  );
}

function savedBy({ tool, placement, estimate, cost }: PricedTool, edits: Edit[], model: ModelId): number {
  if (cost.dropped) return 0;
  return estimate - countDefinition(present(applyEdits(tool, edits), placement).definition, model);
}

/** A fix can touch thousands of tools. Where it only rewrites a tool's description, only that is counted again. */
function savedAcross(editsByTool: Map<PricedTool, Edit[]>, model: ModelId): number {
  return sumOf([...editsByTool], ([at, edits]) => {
    if (edits.length > 1 || edits[0]?.path.length !== 1 || at.cost.dropped) return savedBy(at, edits, model);
    const kept = (asString(edits[0].value) ?? '').slice(0, at.cost.descriptionLimit);
    return at.cost.parts.description - countPart(kept, model);
  });
}

function tokensSaved({ at, edits, editsByTool, movedText = '' }: Draft, model: ModelId): number {
  if (editsByTool) return savedAcross(editsByTool, model) - countText(movedText, model);
  return at && edits ? savedBy(at, edits, model) : 0;
}

export function findAll(priced: Priced, rules: RuleId[]): Finding[] {
  const subjects = subjectsOf(priced);
  const findings: Finding[] = [];
  for (const rule of rules) {
    const { category, severity, fix } = RULES[rule];
    for (const [server, draft] of draftsOf(rule, subjects)) {
      const saved = tokensSaved(draft, priced.pricing.model);
      // Waste that the host already removes costs nothing.
      if (category === 'waste' && saved <= 0 && rule !== 'long-description') continue;
      findings.push({
        rule,
        severity: draft.severity ?? severity,
        server: server.name,
        tool: draft.at?.cost.name ?? null,
        pointer: draft.path?.reduce(childPointer, ''),
        message: draft.message,
        fix,
        tokensSaved: saved > 0 ? saved : undefined,
        call: draft.call,
      });
    }
  }
  return findings.sort(byImportance);
}
