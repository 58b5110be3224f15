import { maskTokenShapes } from '../credentials/token-shapes';
import { type Comparison, describeDifference, type StepReport, stepTitle } from './report';

const ELEMENTS = { changed: 'failure', failed: 'failure', unknown: 'error', skipped: 'skipped' };
// XML 1.0 cannot hold these at all, even as references.
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** CI publishes the report, so it is masked like an export. */
function escapeXml(text: string): string {
  return maskTokenShapes(text)
    .replace(NOT_XML, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeXml(String(value))}"`)
    .join('');
}

function seconds(ms = 0): string {
  return (ms / 1000).toFixed(3);
}

function testCase(step: StepReport, classname: string): string {
  const opening = attributes({
    name: `${step.step}. ${stepTitle(step)}`,
    classname,
    time: seconds(step.latencyMs.after),
  });
  if (step.status === 'same') return `    <testcase${opening}/>`;
  const lines = step.differences.map(describeDifference);
  const element = ELEMENTS[step.status];
  const about = attributes({
    message: step.reason ?? lines[0] ?? '',
    ...(element !== 'skipped' && { type: step.status }),
  });
  return `    <testcase${opening}>\n      <${element}${about}>${escapeXml(lines.join('\n'))}</${element}>\n    </testcase>`;
}

/** One test case a step. */
export function toJUnit({ before, totals, steps, latencyMs }: Comparison): string {
  const counts = attributes({
    name: before.name,
    tests: steps.length,
    failures: totals.changed + totals.failed,
    errors: totals.unknown,
    skipped: totals.skipped,
    time: seconds(latencyMs.after),
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${counts}>`,
    `  <testsuite${counts}>`,
    ...steps.map((step) => testCase(step, before.serverName)),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}
