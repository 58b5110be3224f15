import { excerpt } from '../../format';
import { failureLines, type RunReport, returnedText, type ScriptCall, summariseCalls } from '../report';

const MAX_LISTED_CALLS = 40;

function describeCall({ number, outcome, server, tool, preview, message }: ScriptCall): string {
  return `${number}. ${outcome}: ${server}/${tool} ${preview}${message ? ` (${excerpt(message, 200)})` : ''}`;
}

/** After a failure every call matters, since a second try must not repeat a write. Those in doubt come first. */
function callLines({ calls, failure, traceId }: RunReport): string[] {
  const doubtful = calls.filter(({ outcome }) => outcome === 'unknown');
  const failed = calls.filter(({ outcome }) => outcome === 'failed');
  const latest = failure ? calls.filter(({ outcome }) => outcome === 'confirmed').reverse() : [];
  const telling = [...doubtful, ...failed, ...latest];
  const listed = telling.slice(0, MAX_LISTED_CALLS).sort((a, b) => a.number - b.number);
  const lines = [`[${summariseCalls(calls)}]`, ...listed.map(describeCall)];
  if (listed.length < telling.length) lines.push(`The rest are in Loupe's trace ${traceId}.`);
  if (calls.some(({ heldBack }) => heldBack === 'not-allowed'))
    lines.push('Only the user can allow a tool, by restarting the gateway with --allow.');
  return lines;
}

/** What an agent is told of its script's run. */
export function describeRun(report: RunReport): string {
  return (
    [
      ...report.logs.map(({ text }) => text),
      ...(report.returnedJson === undefined ? [] : [returnedText(report.returnedJson)]),
      ...failureLines(report),
      ...(report.failure || report.calls.some(({ outcome }) => outcome !== 'confirmed')
        ? callLines(report)
        : []),
    ].join('\n') || `[Nothing was returned or logged. ${summariseCalls(report.calls)}]`
  );
}
