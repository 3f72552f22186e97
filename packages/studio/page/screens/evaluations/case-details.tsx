import { type Message, textOf } from '@keelson/core';
import type { CaseReport, Trial } from '@keelson/evals';
import type { ReactNode } from 'react';
import { Badge } from '../../ui/badge.tsx';
import { CodeBlock, JsonView } from '../../ui/code.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { formatDuration, formatPlural } from '../../ui/format.ts';
import { Card } from '../../ui/layout.tsx';
import { Notice } from '../../ui/states.tsx';
import { formatUsage } from '../../ui/usage.ts';
import { getScore, ScoreBadge } from './scores.tsx';

const ROLE_LABELS = { user: 'User', assistant: 'Model' };

function formatMessage(message: Message): string {
  const calls = message.role === 'assistant' ? (message.toolCalls ?? []) : [];
  return [textOf(message), ...calls.map((call) => `${call.name}(${JSON.stringify(call.arguments)})`)]
    .filter(Boolean)
    .join('\n');
}

const Section = ({ title, children }: { title: string; children: ReactNode }) => (
  <div className="stack-tight">
    <h3 className="section-label">{title}</h3>
    {children}
  </div>
);

function TrialDetails({ output, toolCalls, scores, reasons = {}, errors = [], usage, durationMs, messages }: Trial) {
  return (
    <div className="stack">
      {errors.map(({ scorer, message }) => (
        <Notice key={scorer ?? ''} tone="danger">
          {scorer === undefined ? message : `The scorer ${scorer} failed: ${message}`}
        </Notice>
      ))}
      <Section title="Output">{output ? <CodeBlock text={output} /> : <p className="muted">No text.</p>}</Section>
      {toolCalls.length > 0 && (
        <Section title="Tool calls">
          {toolCalls.map(({ name, status, arguments: input }, index) => (
            <Disclosure
              key={index}
              variant="boxed"
              summary={
                <span className="row">
                  <code>{name}</code>
                  <Badge tone={status === 'succeeded' ? 'success' : status === 'failed' ? 'danger' : 'neutral'}>
                    {status}
                  </Badge>
                </span>
              }
            >
              <JsonView value={input} />
            </Disclosure>
          ))}
        </Section>
      )}
      <Section title="Scores">
        {Object.entries(scores).map(([name, score]) => (
          <div key={name} className="case-score">
            <ScoreBadge score={score} />
            <p className="plain-text">
              <strong>{name}</strong> {Object.hasOwn(reasons, name) && <span className="muted">{reasons[name]}</span>}
            </p>
          </div>
        ))}
      </Section>
      {messages && messages.length > 0 && (
        <Disclosure summary={formatPlural(messages.length, 'message')}>
          {messages.map((message, index) => (
            <Section
              key={index}
              title={message.role === 'tool' ? `Result of ${message.name}` : ROLE_LABELS[message.role]}
            >
              <CodeBlock text={formatMessage(message)} />
            </Section>
          ))}
        </Disclosure>
      )}
      <p className="muted small">
        {formatDuration(durationMs)}
        {usage.totalTokens > 0 && ` · ${formatUsage(usage)}`}
      </p>
    </div>
  );
}

export function CaseDetails({ name, inputs, expected, trials, scores }: CaseReport) {
  const renderSummary = (trial: Trial, index: number) => (
    <span className="row">
      Trial {index + 1}
      {Object.keys(scores).map((scorer) => (
        <ScoreBadge key={scorer} score={getScore(trial.scores, scorer)} />
      ))}
    </span>
  );
  return (
    <Card title={<span className="plain-text">{name}</span>}>
      <Section title={inputs.length > 1 ? 'Input of each turn' : 'Input'}>
        {inputs.map((input, index) => (
          <CodeBlock key={index} text={input} />
        ))}
      </Section>
      {expected !== undefined && (
        <Section title="Expected">
          {typeof expected === 'string' ? <CodeBlock text={expected} /> : <JsonView value={expected} />}
        </Section>
      )}
      {trials.map((trial, index) =>
        trials.length === 1 ? (
          <TrialDetails key={index} {...trial} />
        ) : (
          <Disclosure key={index} variant="boxed" summary={renderSummary(trial, index)} isInitiallyOpen={index === 0}>
            <TrialDetails {...trial} />
          </Disclosure>
        ),
      )}
    </Card>
  );
}
