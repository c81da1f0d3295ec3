// Tagged memory: pages that are bumped through with no lock, and released a whole tag at a time.
#pragma once

#include <weft/memory/cpu_pages.hpp>
#include <weft/memory/page_pool.hpp>
#include <weft/memory/page_resource.hpp>
#include <weft/memory/tag.hpp>
