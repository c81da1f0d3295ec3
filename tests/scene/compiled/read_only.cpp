// Nothing leads from a view or a handle to another node's writable state. refusals.cmake compiles this file
// as it is, and then with WEFT_MISUSE, when each marked line must fail for the reason beside it.
#include <weft/scene.hpp>

void use(weft::SceneGraph& graph, weft::Transform& mine, const weft::Transform& theirs,
         const weft::PrefabInstance& their_instance, weft::ChangeCursor& cursor) {
  const weft::SceneView view = graph.view();
  const weft::NodeId id = view.parent(mine.id());
  std::span roots = view.roots();
  mine.set_position(theirs.world_position() + their_instance.find("hull")->world_position());
  view.for_each_change(cursor, [&](std::span<const weft::NodeId> nodes, std::span<const glm::mat4> worlds) {
    roots = nodes;
    mine.set_position(worlds[0][3] + view.world_matrix(id)[3]);
#ifdef WEFT_MISUSE
    worlds[0][3].x = 1;  // refused: read-only|const
    nodes[0].index = 1;  // refused: read-only|const
#endif
  });
#ifdef WEFT_MISUSE
  mine.parent();                                     // refused: no member
  mine.children();                                   // refused: no member
  mine.node_ = nullptr;                              // refused: private
  theirs.set_position({});                           // refused: const
  theirs.clear_parent();                             // refused: const
  weft::Transform copy = theirs;                     // refused: deleted
  weft::Transform from_id{id};                       // refused: no matching
  id.set_position({});                               // refused: no member
  their_instance.find("hull")->set_position({});     // refused: const
  their_instance.nodes()[0].set_position({});        // refused: const
  glm::mat4& from_view = view.world_matrix(id);      // refused: cannot bind
  glm::mat4& from_handle = theirs.world_matrix();    // refused: cannot bind
  roots[0].index = 1;                                // refused: read-only|const
  const weft::detail::GraphCore* core = view.core_;  // refused: private
#endif
}
