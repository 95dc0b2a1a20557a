// Parses, queries, edits and prints JSON documents with cJSON.
#include "driver.h"

#include <cJSON.h>
#include <cJSON_Utils.h>

static const char* anyKey(void) {
  static const char* const keys[] = {"id", "name", "NAME", "value", "items", "a/b", "absent"};
  return keys[choose(sizeof keys / sizeof *keys)];
}

static cJSON* anyValue(void) {
  const int integers[] = {(int)choose(9), -7, (int)choose(100000), 42};
  const double reals[] = {choose(100) / 8.0, -1e9, 0.1};
  const char* strings[] = {anyKey(), "", "tab\there"};
  switch (choose(9)) {
  case 0: return cJSON_CreateNull();
  case 1: return cJSON_CreateBool((int)choose(2));
  case 2: return cJSON_CreateNumber((choose(4000) - 2000.0) / 4);
  case 3: return cJSON_CreateString(anyKey());
  case 4: return cJSON_CreateIntArray(integers, 1 + (int)choose(4));
  case 5: return cJSON_CreateDoubleArray(reals, 1 + (int)choose(3));
  case 6: return cJSON_CreateStringArray(strings, 1 + (int)choose(3));
  case 7: return cJSON_CreateArray();
  default: return cJSON_CreateObject();
  }
}

static size_t query(const cJSON* item) {
  size_t found = cJSON_IsNull(item) + cJSON_IsBool(item) + cJSON_IsTrue(item);
  if (cJSON_IsString(item)) found += strlen(cJSON_GetStringValue(item));
  if (cJSON_IsNumber(item)) found += cJSON_GetNumberValue(item) > 0;
  if (cJSON_IsArray(item)) found += cJSON_GetArrayItem(item, (int)choose(8)) != NULL;
  if (cJSON_IsObject(item)) {
    found += cJSON_HasObjectItem(item, anyKey());
    found += cJSON_GetObjectItemCaseSensitive(item, anyKey()) != NULL;
  }
  for (const cJSON* child = item->child; child; child = child->next) found += query(child);
  return found;
}

static void editArray(cJSON* array) {
  int at = (int)choose((unsigned)cJSON_GetArraySize(array) + 2);
  cJSON* value = anyValue();
  cJSON_bool taken = 0;
  switch (choose(4)) {
  case 0: taken = cJSON_AddItemToArray(array, value); break;
  case 1: taken = cJSON_InsertItemInArray(array, at, value); break;
  case 2: taken = cJSON_ReplaceItemInArray(array, at, value); break;
  default: cJSON_DeleteItemFromArray(array, at);
  }
  if (!taken) cJSON_Delete(value);
}

static void editObject(cJSON* object) {
  const char* key = object->child && choose(2) ? object->child->string : anyKey();
  cJSON* value = anyValue();
  cJSON_bool taken = 0;
  switch (choose(6)) {
  case 0: taken = cJSON_AddItemToObject(object, anyKey(), value); break;
  case 1: taken = cJSON_ReplaceItemInObjectCaseSensitive(object, key, value); break;
  case 2: cJSON_AddNumberToObject(object, anyKey(), choose(1000)); break;
  case 3: cJSON_AddStringToObject(object, anyKey(), key); break;
  case 4: cJSON_Delete(cJSON_DetachItemFromObject(object, key)); break;
  default: cJSON_DeleteItemFromObjectCaseSensitive(object, key);
  }
  if (!taken) cJSON_Delete(value);
}

static void edit(cJSON* item) {
  for (cJSON* child = item->child; child; child = child->next) edit(child);
  if (choose(3) != 0) return;
  if (cJSON_IsArray(item)) editArray(item);
  if (cJSON_IsObject(item)) editObject(item);
  if (cJSON_IsString(item)) cJSON_SetValuestring(item, anyKey());
  if (cJSON_IsNumber(item)) cJSON_SetNumberHelper(item, item->valuedouble / 2);
}

static void followPointer(cJSON* root) {
  cJSON* target = root;
  while (target->child && choose(4) != 0)
    target = cJSON_GetArrayItem(target, (int)choose((unsigned)cJSON_GetArraySize(target)));
  char* pointer = cJSONUtils_FindPointerFromObjectTo(root, target);
  REQUIRE(pointer != NULL);
  cJSONUtils_GetPointerCaseSensitive(root, pointer);
  cJSON_free(pointer);
}

static size_t print(const cJSON* root) {
  char* text = choose(2) ? cJSON_Print(root) : cJSON_PrintBuffered(root, (int)choose(300), 0);
  REQUIRE(text != NULL);
  size_t size = strlen(text);
  showIfSmall(text, size);
  cJSON* again = cJSON_Parse(text);
  REQUIRE(again != NULL && cJSON_GetArraySize(again) == cJSON_GetArraySize(root));
  char buffer[256];
  size += cJSON_PrintPreallocated(again, buffer, 1 + (int)choose(250), (int)choose(2));
  cJSON_Delete(again);
  cJSON_free(text);
  return size;
}

static void process(char* text, size_t size) {
  // Minifying spoils a document in which a string ends with a backslash.
  if (size < LARGE && choose(4) == 0) cJSON_Minify(text);
  const char* end = NULL;
  cJSON* root = cJSON_ParseWithLengthOpts(text, size + 1, &end, (int)choose(2));
  if (!root) {
    REQUIRE(size < LARGE);
    printf("rejected at %td\n", end - text);
    return;
  }
  size_t found = query(root);
  followPointer(root);
  cJSON* edited = cJSON_Duplicate(root, 1);
  edit(edited);
  int same = cJSON_Compare(root, edited, (int)choose(2));
  size_t printed = print(edited);
  cJSON* patches = cJSONUtils_GeneratePatchesCaseSensitive(root, edited);
  // Generating patches sorts objects and leaves their last links stale, which a copy mends.
  cJSON* patched = cJSON_Duplicate(root, 1);
  // Applying a patch walks the array that it indexes, which is quadratic in a large document.
  int status = size < LARGE ? cJSONUtils_ApplyPatchesCaseSensitive(patched, patches) : 0;
  printf("found %zu, same %d, printed %zu, patched %d\n", found, same, printed, status);
  cJSON_Delete(patched);
  cJSON_Delete(patches);
  cJSON_Delete(edited);
  cJSON_Delete(root);
}

int main(int argc, char** argv) { return processFiles(argc, argv, process); }
