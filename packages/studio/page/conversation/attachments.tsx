import type { Attachment, Source } from '@keelson/core';
import { FileText, Link2 } from 'lucide-react';
import { Disclosure } from '../ui/disclosure.tsx';
import { ExternalLink } from '../ui/external-link.tsx';
import { formatPlural } from '../ui/format.ts';

const RASTER_IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

/** Only an inline raster image is displayed. Other inline data is offered as a download, and a URL as a link. */
function AttachmentView({ attachment: { type, filename, mediaType = '', data, url } }: { attachment: Attachment }) {
  const name = filename ?? url ?? `Attached ${type}`;
  if (data !== undefined && RASTER_IMAGE_TYPE.test(mediaType))
    return <img className="attachment-image" src={`data:${mediaType};base64,${data}`} alt={name} />;
  return (
    <span className="chip">
      {data === undefined ? <Link2 /> : <FileText />}
      <span className="truncate">
        {data === undefined ? (
          <ExternalLink url={url}>{name}</ExternalLink>
        ) : (
          <a href={`data:application/octet-stream;base64,${data}`} download={filename ?? 'attachment'}>
            {name}
          </a>
        )}
      </span>
    </span>
  );
}

export const AttachmentList = ({ attachments }: { attachments: readonly Attachment[] }) =>
  attachments.length > 0 && (
    <div className="row">
      {Array.from(attachments.entries(), ([index, attachment]) => (
        <AttachmentView key={index} attachment={attachment} />
      ))}
    </div>
  );

const getSourceName = ({ title, documentId, url }: Source) => title ?? documentId ?? url ?? 'Untitled source';

export const SourceList = ({ sources }: { sources: readonly Source[] }) =>
  sources.length > 0 && (
    <Disclosure
      summary={
        <span className="truncate">
          {formatPlural(sources.length, 'source')}: {[...new Set(sources.map(getSourceName))].join(', ')}
        </span>
      }
    >
      <ol className="sources">
        {Array.from(sources.entries(), ([index, source]) => (
          <li key={index}>
            <ExternalLink url={source.url}>{getSourceName(source)}</ExternalLink>
            {source.text && <p className="muted plain-text">{source.text}</p>}
          </li>
        ))}
      </ol>
    </Disclosure>
  );
