import type { JsonObject } from '@keelson/core';
import { Badge } from '../../ui/badge.tsx';
import { JsonView } from '../../ui/code.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { ExternalLink } from '../../ui/external-link.tsx';

export interface Passage {
  readonly title?: string;
  readonly url?: string;
  readonly text?: string;
  readonly score?: number;
  readonly metadata?: JsonObject;
}

/** The hits of a search, or the sources of a tool's result, best first. */
export const PassageList = ({ passages }: { passages: readonly Passage[] }) => (
  <ol className="passages">
    {passages.map(({ title, url, text, score, metadata }, index) => (
      <li key={index} className="stack-tight">
        <div className="row">
          <span className="passage-rank">{index + 1}</span>
          <h3 className="passage-title truncate">
            <ExternalLink url={url}>{title ?? url ?? 'Untitled'}</ExternalLink>
          </h3>
          {score !== undefined && <Badge tone="accent">Score {score.toFixed(2)}</Badge>}
        </div>
        {text && <p className="passage-text plain-text">{text}</p>}
        {metadata && Object.keys(metadata).length > 0 && (
          <Disclosure summary="Metadata">
            <JsonView value={metadata} />
          </Disclosure>
        )}
      </li>
    ))}
  </ol>
);
