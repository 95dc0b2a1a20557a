// Parses, queries, edits and prints JSON documents with json-c.
#include "driver.h"

#include <json.h>

static const char* anyKey(void) {
  static const char* const keys[] = {"id", "name", "value", "items", "a/b", "absent", ""};
  return keys[choose(sizeof keys / sizeof *keys)];
}

static json_object* anyValue(void) {
  switch (choose(8)) {
  case 0: return NULL;
  case 1: return json_object_new_boolean((int)choose(2));
  case 2: return json_object_new_int((int)choose(4000) - 2000);
  case 3: return json_object_new_uint64((uint64_t)choose(1000) << choose(54));
  case 4: return json_object_new_double(choose(1000) / 8.0);
  case 5: return json_object_new_string(anyKey());
  case 6: return json_object_new_array();
  default: return json_object_new_object();
  }
}

static size_t walk(json_object* item, size_t (*visit)(json_object*)) {
  size_t sum = 0;
  if (json_object_is_type(item, json_type_array)) {
    for (size_t i = 0; i < json_object_array_length(item); i++)
      sum += walk(json_object_array_get_idx(item, i), visit);
  } else if (json_object_is_type(item, json_type_object)) {
    struct json_object_iterator it = json_object_iter_begin(item), end = json_object_iter_end(item);
    for (; !json_object_iter_equal(&it, &end); json_object_iter_next(&it))
      sum += walk(json_object_iter_peek_value(&it), visit);
  }
  return sum + visit(item);
}

static size_t query(json_object* item) {
  switch (choose(6)) {
  case 0: return (size_t)json_object_get_boolean(item);
  case 1: return json_object_get_int(item) > 0;
  case 2: return json_object_get_int64(item) % 2 == 0;
  case 3: return json_object_get_double(item) < 0;
  case 4: return (size_t)json_object_get_string_len(item);
  default: return (size_t)json_object_object_get_ex(item, anyKey(), NULL);
  }
}

static int editArray(json_object* array) {
  size_t at = choose((unsigned)json_object_array_length(array) + 3);
  switch (choose(3)) {
  case 0: return json_object_array_add(array, anyValue());
  case 1: return json_object_array_put_idx(array, at, anyValue());
  default: return json_object_array_del_idx(array, at, 1 + choose(2));
  }
}

static size_t edit(json_object* item) {
  if (choose(3) != 0) return 0;
  switch (json_object_get_type(item)) {
  case json_type_array: return editArray(item) == 0;
  case json_type_boolean: return (size_t)json_object_set_boolean(item, (int)choose(2));
  case json_type_int: return (size_t)json_object_int_inc(item, (int)choose(200) - 100);
  case json_type_double: return (size_t)json_object_set_double(item, choose(100) / 4.0);
  case json_type_string: return (size_t)json_object_set_string(item, anyKey());
  case json_type_object:
    json_object_object_del(item, anyKey());
    return json_object_object_add(item, anyKey(), anyValue()) == 0;
  default: return 0;
  }
}

// Feeds the text in pieces, as a reader of a stream does.
static json_object* parse(const char* text, size_t size, enum json_tokener_error* error) {
  json_tokener* tokener = json_tokener_new_ex(8 + (int)choose(50));
  if (choose(4) == 0) json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
  size_t piece = choose(2) ? size + 1 : 1 + choose(64);
  json_object* root = NULL;
  *error = json_tokener_continue;
  for (size_t at = 0; at <= size && *error == json_tokener_continue; at += piece) {
    size_t left = size + 1 - at;
    root = json_tokener_parse_ex(tokener, text + at, (int)(piece < left ? piece : left));
    *error = json_tokener_get_error(tokener);
  }
  json_tokener_free(tokener);
  return root;
}

static void process(char* text, size_t size) {
  enum json_tokener_error error;
  json_object* root = parse(text, size, &error);
  if (!root) {
    REQUIRE(size < LARGE);
    printf("no value: %s\n", json_tokener_error_desc(error));
    return;
  }
  size_t found = walk(root, query);
  json_object *edited = NULL, *target = NULL;
  found += json_pointer_getf(root, &target, "/%s", choose(2) ? anyKey() : "1") == 0;
  REQUIRE(json_object_deep_copy(root, &edited, NULL) == 0);
  size_t edits = walk(edited, edit);
  size_t printed = 0;
  const char* result = json_object_to_json_string_length(edited, (int)choose(32), &printed);
  REQUIRE(result != NULL);
  showIfSmall(result, printed);
  printf("found %zu, edits %zu, same %d, printed %zu\n", found, edits,
         json_object_equal(root, edited), printed);
  json_object_put(edited);
  json_object_put(root);
}

int main(int argc, char** argv) { return processFiles(argc, argv, process); }
