import { FORMAT_VERSION } from './backend.ts';

/**
 * Each write is one procedure call: one round trip, with query plans cached by the server. No lock outlasts the call,
 * so a stalled client blocks no other. A write first locks its scope, so that each later statement sees all earlier
 * writes. Swaps take the lock in shared mode, because row locks serialize them. The `*_ref` columns contain names
 * shortened to fit an index.
 */
export const SCHEMA = `
CREATE TABLE keelson_format (version integer NOT NULL);
INSERT INTO keelson_format VALUES (${FORMAT_VERSION});
CREATE TABLE keelson_sessions (session_ref text COLLATE "C" PRIMARY KEY, session text NOT NULL);
CREATE TABLE keelson_messages (
  session_ref text COLLATE "C", position integer, message text NOT NULL,
  sequence bigint GENERATED ALWAYS AS IDENTITY, PRIMARY KEY (session_ref, position));
CREATE INDEX keelson_recent ON keelson_messages (sequence);
CREATE TABLE keelson_values (
  scope_ref text COLLATE "C", key_ref text COLLATE "C", key text NOT NULL, value text NOT NULL,
  PRIMARY KEY (scope_ref, key_ref));

CREATE PROCEDURE keelson_lock(_scope text, _shared boolean) LANGUAGE plpgsql AS $$
BEGIN
  -- A stricter isolation level would read a snapshot from before the lock was granted.
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  IF _shared THEN PERFORM pg_advisory_xact_lock_shared(hashtextextended('keelson:' || _scope, 0));
  ELSE PERFORM pg_advisory_xact_lock(hashtextextended('keelson:' || _scope, 0));
  END IF;
END $$;

CREATE PROCEDURE keelson_append(
  _ref text, _session text, _messages text[], _at integer, _scope text, _key text, _value text, INOUT done boolean
) LANGUAGE plpgsql AS $$
BEGIN
  CALL keelson_lock(_scope, false);
  done := _at = (SELECT coalesce(max(position) + 1, 0) FROM keelson_messages WHERE session_ref = _ref)
    AND (_key IS NULL OR EXISTS (
      SELECT FROM keelson_values WHERE scope_ref = _scope AND key_ref = _key AND value = _value));
  IF NOT done OR cardinality(_messages) = 0 THEN RETURN; END IF;
  IF _at = 0 THEN INSERT INTO keelson_sessions VALUES (_ref, _session); END IF;
  INSERT INTO keelson_messages SELECT _ref, _at + n - 1, message FROM unnest(_messages) WITH ORDINALITY AS m(message, n);
END $$;

CREATE PROCEDURE keelson_swap(
  _scope text, _ref text, _key text, _expected text, _next text, INOUT done boolean
) LANGUAGE plpgsql AS $$
BEGIN
  CALL keelson_lock(_scope, true);
  IF _expected IS NULL AND _next IS NULL THEN
    PERFORM WHERE NOT EXISTS (SELECT FROM keelson_values WHERE scope_ref = _scope AND key_ref = _ref);
  ELSIF _expected IS NULL THEN
    INSERT INTO keelson_values VALUES (_scope, _ref, _key, _next) ON CONFLICT DO NOTHING;
  ELSIF _next IS NULL THEN
    DELETE FROM keelson_values WHERE scope_ref = _scope AND key_ref = _ref AND value = _expected;
  ELSE
    UPDATE keelson_values SET value = _next WHERE scope_ref = _scope AND key_ref = _ref AND value = _expected;
  END IF;
  done := FOUND;
END $$;

CREATE PROCEDURE keelson_delete(_ref text, _scope text) LANGUAGE plpgsql AS $$
BEGIN
  CALL keelson_lock(_scope, false);
  DELETE FROM keelson_sessions WHERE session_ref = _ref;
  DELETE FROM keelson_messages WHERE session_ref = _ref;
  DELETE FROM keelson_values WHERE scope_ref = _scope;
END $$;`;
