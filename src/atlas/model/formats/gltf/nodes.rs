//! Where a glTF file's nodes put its meshes.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::Node;

use super::Root;
use super::accessors::Accessors;

/// For each mesh, every place that it is drawn in. If the nodes place none, each is drawn where it was modelled.
pub(super) fn placements(root: &Root, accessors: &mut Accessors<'_>) -> Vec<Vec<Affine3A>> {
    let in_world = in_world(&root.nodes);
    // In its bind pose, a skinned mesh lies where any one of its joints takes it.
    let mut bind_pose = |skin: &gltf::json::Skin| {
        let joint = *in_world.get(skin.joints.first()?.value())?;
        let inverse = *accessors.floats::<16>(skin.inverse_bind_matrices?).ok()?.first()?;
        Some(joint * Affine3A::from_mat4(Mat4::from_cols_array(&inverse)))
    };
    let bind_poses: Vec<Option<Affine3A>> = root.skins.iter().map(&mut bind_pose).collect();

    let mut placements = vec![Vec::new(); root.meshes.len()];
    for (node, placed) in root.nodes.iter().zip(&in_world) {
        if let Some(of_mesh) = node.mesh.and_then(|mesh| placements.get_mut(mesh.value())) {
            of_mesh.push(node.skin.and_then(|skin| *bind_poses.get(skin.value())?).unwrap_or(*placed));
        }
    }
    if placements.iter().all(Vec::is_empty) {
        placements.fill(vec![Affine3A::IDENTITY]);
    }
    placements
}

/// Each node's transform. A node is visited once, so a loop of parents ends.
fn in_world(nodes: &[Node]) -> Vec<Affine3A> {
    let children = |node: usize| {
        let stated = nodes[node].children.iter().flatten().map(|child| child.value());
        stated.filter(|child| *child < nodes.len())
    };
    let mut awaits_parent = vec![false; nodes.len()];
    (0..nodes.len()).flat_map(children).for_each(|child| awaits_parent[child] = true);
    let mut transforms: Vec<Affine3A> = nodes.iter().map(local).collect();
    let mut placed: Vec<usize> = (0..nodes.len()).filter(|node| !awaits_parent[*node]).collect();
    while let Some(parent) = placed.pop() {
        for child in children(parent) {
            if std::mem::take(&mut awaits_parent[child]) {
                transforms[child] = transforms[parent] * transforms[child];
                placed.push(child);
            }
        }
    }
    transforms
}

fn local(node: &Node) -> Affine3A {
    if let Some(matrix) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    }
    Affine3A::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}
