import { Activity as ActivityIcon, X } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/button';
import { Toolbar } from '../ui/layout';
import { Empty } from '../ui/states';
import { ActiveCallView } from './call-progress';
import { QuestionCard } from './question-card';
import type { Activity } from './use-activity';

/** Not modal: other tools can run while one waits for an answer. */
export default function ActivityPanel({
  activity: { calls, questions },
  onClose,
}: {
  activity: Activity;
  onClose: () => void;
}): ReactNode {
  return (
    <div
      role="dialog"
      aria-label="Activity"
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
      className="fixed top-12 right-3 z-40 flex max-h-[calc(100dvh-4rem)] w-md flex-col rounded-xl border bg-surface shadow-2xl"
    >
      <Toolbar className="justify-between">
        <h2 className="font-semibold">Activity</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </Toolbar>
      <div className="divide-y overflow-auto">
        {questions.map((question) => (
          <QuestionCard key={question.id} question={question} />
        ))}
        {calls.toReversed().map((call) => (
          <section
            key={`${call.traceId}:${call.seq}`}
            aria-label={call.name ?? call.method}
            className="flex flex-col gap-2 p-3"
          >
            <p className="flex items-baseline gap-2">
              <Link
                href={`/traces?id=${call.traceId}&seq=${call.seq}`}
                prefetch={false}
                className="link truncate font-mono text-sm"
              >
                {call.name ?? call.method}
              </Link>
              <span className="truncate text-xs text-faint">{call.serverName}</span>
            </p>
            <ActiveCallView call={call} />
          </section>
        ))}
        {calls.length + questions.length === 0 && (
          <Empty icon={ActivityIcon} title="Nothing is running">
            Long calls, tasks and servers' questions show here. They go on when this page is closed.
          </Empty>
        )}
      </div>
    </div>
  );
}
