-- Views as a user may have stored them over format 2. Add to this file, and change nothing in it.
-- The file also holds `profit`, a user's metric from tests/test_summaries.py, which calls helpers.
CREATE TABLE t AS SELECT
  1 AS y_true, 1 AS y_pred, 0.5 AS y_score, [0.5, 0.5] AS y_proba, 2 AS y_baseline, 1 AS scale,
  0 AS lower, 2 AS upper, 1 AS weight, 1 AS relevance, 1 AS score, 'd' AS tiebreak, 'q' AS query,
  'd' AS doc, [1] AS ranked, [1] AS relevant, [1] AS a, [1] AS b;
CREATE TABLE several AS SELECT
  i % 2 AS y_true, i // 2 % 2 AS y_pred, i / 16 AS y_score, i AS amount, [i % 3] AS tags, [0, 1] AS guessed
FROM range(16) AS numbers(i);
CREATE VIEW of_brier_score AS SELECT brier_score(y_true, y_score), brier_score(y_true, y_score, weight := weight, pos_label := NULL) FROM t;
CREATE VIEW of_profit AS SELECT profit(y_true, y_pred, amount), profit(y_true, y_pred, amount, weight := amount, fee := 1, pos_label := 0) FROM several;
CREATE VIEW of_roc_auc AS SELECT roc_auc(y_true, y_score), roc_auc(y_true, y_score, max_fpr := 0.5), roc_auc(y_true, y_score, pos_label := 0), roc_auc(y_true, y_score, pos_label := 0, max_fpr := 0.5) FROM several;
CREATE VIEW of_lift AS SELECT lift(y_true, y_score, fraction := 0.25), lift(y_true, y_score, pos_label := 0, fraction := 0.25) FROM several;
CREATE VIEW of_cohen_kappa AS SELECT cohen_kappa(amount % 4, amount // 4, weighting := 'linear'), cohen_kappa(amount % 4, amount // 4, labels := [0, 1]) FROM several;
CREATE VIEW of_label_lists AS SELECT accuracy(tags, guessed), micro_f1(tags, guessed), macro_f1(tags, guessed, labels := [0, 1]), hamming_loss(tags, guessed) FROM several;
CREATE VIEW of_evaluate AS FROM evaluate('several', ['f1_score', 'roc_auc'], y_true := y_true, y_pred := y_pred, y_score := y_score);
