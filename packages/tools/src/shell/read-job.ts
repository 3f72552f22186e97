import { stripVTControlCharacters } from 'node:util';
import { type ToolResult, toolResult } from '@keelson/core';
import type { Job } from './job.ts';

/** A quarter of a page must have room for a character. */
const MIN_PAGE_BYTES = 16;

function getPageLimits(maxOutputChars: number): { pageBytes: number; maxDistance: number } {
  const pageBytes = Math.max(maxOutputChars, MIN_PAGE_BYTES);
  return { pageBytes, maxDistance: Math.floor(pageBytes / 4) };
}

/** Returns the output that no result has covered, or its end if that is longer than a page. */
export async function readNewOutput(job: Job, maxOutputChars: number): Promise<ToolResult> {
  const { log, unreadOffset, hasFailed } = job;
  const { pageBytes, maxDistance } = getPageLimits(maxOutputChars);
  const incompleteLine = job.incompleteLine.slice(0, maxDistance).toWellFormed();
  const earliestOffset = Math.max(log.start, log.end - pageBytes + incompleteLine.length);
  const from =
    unreadOffset >= earliestOffset ? unreadOffset : log.findBoundary(earliestOffset + maxDistance, maxDistance);
  const output = stripVTControlCharacters(log.read(from, log.end) + incompleteLine).trimEnd();
  job.unreadOffset = log.end;
  const lines = [output || '(no new output)', ...(await job.formatFooter(output))];
  if (from > unreadOffset)
    lines.unshift(
      `[${from - unreadOffset} bytes skipped: to read them, call with job_id "${job.id}" and offset ${unreadOffset}]`,
    );
  return toolResult({ content: lines.join('\n'), isError: hasFailed });
}

/** Returns the page that starts with the line at `offset`. */
export async function readPage(job: Job, offset: number, maxOutputChars: number): Promise<ToolResult> {
  const { log } = job;
  if (offset > log.end) throw new Error(`offset ${offset} is past the end of the output, which has ${log.end} bytes.`);
  const { pageBytes, maxDistance } = getPageLimits(maxOutputChars);
  const isContinuation = offset === job.continuationOffset && offset >= log.start;
  const from = isContinuation ? offset : log.findBoundary(offset, maxDistance);
  const to = log.findBoundary(from + pageBytes, maxDistance);
  job.continuationOffset = to;
  const output = stripVTControlCharacters(String(log.read(from, to))).replace(/\n$/, '');
  const lines = [
    output || '(no output)',
    `[bytes ${from} to ${to} of ${log.end}${to < log.end ? `: continue with offset ${to}` : ''}]`,
  ];
  if (offset < log.start) lines.unshift(`[the output before offset ${log.start} was discarded]`);
  if (to === log.end) lines.push(...(await job.formatFooter(output)));
  return toolResult({ content: lines.join('\n') });
}
