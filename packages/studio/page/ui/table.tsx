import type { Key, ReactNode } from 'react';
import { Link, type To } from 'react-router';

export interface Column<Row> {
  header: string;
  render: (row: Row) => ReactNode;
  /** Aligns the column to the right, with digits of equal width. */
  isNumeric?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  getKey: (row: Row, index: number) => Key;
  /** Makes each row a link, named by its first cell. */
  getLink?: (row: Row) => To;
}

export function Table<Row>({ label, columns, rows, getKey, getLink }: TableProps<Row>) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scroll container must be reachable by keyboard.
    <div className="table-scroll" tabIndex={0}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, isNumeric }) => (
              <th key={header} scope="col" data-numeric={isNumeric}>
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, rowIndex) => (
            <tr key={getKey(row, rowIndex)}>
              {columns.map(({ header, render, isNumeric }, columnIndex) => (
                <td key={header} data-numeric={isNumeric}>
                  {getLink && columnIndex === 0 ? (
                    <Link className="row-link" to={getLink(row)}>
                      {render(row)}
                    </Link>
                  ) : (
                    render(row)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
