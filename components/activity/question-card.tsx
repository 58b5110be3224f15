import { ExternalLink } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import type { Question } from '@/lib/connections/questions';
import { asArray, asString, type JsonObject, valueAt } from '@/lib/json/value';
import { samplingAnswer, withDefaults } from '@/lib/protocol/input-answers';
import { webAddress } from '@/lib/results/web-address';
import { useApiAction } from '../api/hooks';
import { SchemaForm } from '../forms/schema-form';
import { PromptMessages } from '../results/prompt-messages';
import { Button, buttonClass } from '../ui/button';
import { Field, Textarea } from '../ui/input';
import { Notice, ProblemView } from '../ui/states';

interface AnswerProps {
  params: JsonObject;
  /** With nothing, the request is rejected. */
  onAnswer: (answer?: JsonObject) => void;
}

function Refusals({ onAnswer }: Pick<AnswerProps, 'onAnswer'>): ReactNode {
  return (
    <>
      <Button onClick={() => onAnswer({ action: 'decline' })}>Decline</Button>
      <Button variant="ghost" onClick={() => onAnswer({ action: 'cancel' })}>
        Cancel
      </Button>
    </>
  );
}

function FormAnswer({ params: { requestedSchema: schema = {} }, onAnswer }: AnswerProps): ReactNode {
  const [content, setContent] = useState(() => withDefaults(schema, {}));
  const check = useApiAction(
    'calls.check',
    ({ issues }) => issues.length === 0 && onAnswer({ action: 'accept', content }),
  );
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    check.mutate({ schema, value: content });
  };
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <SchemaForm schema={schema} value={content} onChange={setContent} issues={check.data?.issues} />
      <div className="sticky bottom-0 -mb-3 flex gap-2 bg-surface py-3">
        <Button type="submit" variant="primary">
          Accept
        </Button>
        <Refusals onAnswer={onAnswer} />
      </div>
    </form>
  );
}

function UrlAnswer({ params, onAnswer }: AnswerProps): ReactNode {
  const address = asString(params.url) ?? '';
  const url = webAddress(address);
  return (
    <>
      <p className="rounded-md bg-sunken p-2 font-mono text-xs wrap-anywhere">{address}</p>
      {!url && <Notice tone="bad">This is not an http or https address, so Loupe will not open it.</Notice>}
      <div className="flex flex-wrap gap-2">
        {url && (
          <a
            href={url}
            target="_blank"
            rel="noreferrer"
            onClick={() => onAnswer({ action: 'accept' })}
            className={buttonClass({ variant: 'primary' })}
          >
            <ExternalLink size={14} aria-hidden />
            Open {new URL(url).host}
          </a>
        )}
        <Refusals onAnswer={onAnswer} />
      </div>
    </>
  );
}

function SamplingAnswer({ params, onAnswer }: AnswerProps): ReactNode {
  const [reply, setReply] = useState('');
  const system =
    params.systemPrompt === undefined
      ? []
      : [{ role: 'system', content: { type: 'text', text: params.systemPrompt } }];
  return (
    <>
      <PromptMessages messages={[...system, ...(asArray(params.messages) ?? [])]} />
      <Field
        label="Reply as the model"
        hint={params.maxTokens !== undefined && `It asks for at most ${params.maxTokens} tokens.`}
      >
        {(control) => (
          <Textarea
            {...control}
            value={reply}
            onChange={(event) => setReply(event.target.value)}
            className="min-h-16"
          />
        )}
      </Field>
      <div className="flex gap-2">
        <Button variant="primary" onClick={() => onAnswer(samplingAnswer(reply))}>
          Send reply
        </Button>
        <Button onClick={() => onAnswer()}>Reject</Button>
      </div>
    </>
  );
}

function Answer({ method, ...props }: AnswerProps & { method: string }): ReactNode {
  if (method === 'sampling/createMessage') return <SamplingAnswer {...props} />;
  return props.params.mode === 'url' ? <UrlAnswer {...props} /> : <FormAnswer {...props} />;
}

export function QuestionCard({ question }: { question: Question }): ReactNode {
  const respond = useApiAction('calls.answer');
  return (
    <section aria-label={`Question from ${question.serverName}`} className="flex flex-col gap-3 p-3">
      <div>
        <p className="text-sm text-faint">
          <strong className="font-medium text-ink">{question.serverName}</strong> asks
        </p>
        <p className="font-medium whitespace-pre-wrap wrap-anywhere">
          {asString(valueAt(question.params, 'message')) ?? 'What would a model reply?'}
        </p>
      </div>
      <Answer
        method={question.method}
        params={question.params}
        onAnswer={(answer) => respond.mutate({ id: question.id, answer })}
      />
      {respond.error && <ProblemView problem={respond.error} />}
    </section>
  );
}
