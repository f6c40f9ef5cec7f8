#include "suite/drivers/nightly/summary.h"

static cJSON *findings_json(const GArray *findings) {
  cJSON *changes = cJSON_CreateArray();
  for (guint i = 0; i < findings->len; i++) {
    const Finding *finding = &g_array_index(findings, Finding, i);
    cJSON_AddItemToArray(changes, change_to_json(finding->comparison, finding->change));
  }
  return changes;
}

void summary_add_records(cJSON *document, const GPtrArray *records) {
  cJSON *regressions = cJSON_AddArrayToObject(document, "regressions");
  for (guint i = 0; i < records->len; i++) {
    const Regression *record = records->pdata[i];
    cJSON *json = regression_summary_json(record);
    json_add_number(json, "id", record->id);
    cJSON_AddBoolToObject(json, "is_news", regression_is_worth_telling(record));
    cJSON_AddItemToArray(regressions, json);
  }
}

cJSON *summary_json(const Night *night) {
  cJSON *json = json_document_new();
  json_add_text(json, "branch", night->branch);
  cJSON_AddBoolToObject(json, "out_of_time", night->is_out_of_time);
  cJSON_AddItemToObject(json, "changes", findings_json(night->findings));
  cJSON_AddItemToObject(json, "budgets", findings_json(night->budgets));
  cJSON *bisections = cJSON_AddArrayToObject(json, "bisections");
  for (guint i = 0; i < night->bisections->len; i++)
    cJSON_AddItemToArray(bisections, bisection_to_json(night->bisections->pdata[i]));
  g_autoptr(GPtrArray) current = g_ptr_array_new();
  for (guint i = 0; i < night->records->len; i++)
    if (regression_is_worth_telling(night->records->pdata[i]) ||
        regression_is_standing(night->records->pdata[i]))
      g_ptr_array_add(current, night->records->pdata[i]);
  summary_add_records(json, current);
  cJSON *runs = cJSON_AddArrayToObject(json, "runs");
  for (guint i = 0; i < night->runs->len; i++)
    if (((const Run *)night->runs->pdata[i])->id)
      cJSON_AddItemToArray(runs, run_to_json(night->runs->pdata[i]));
  return json;
}
