//! Turns a container's description into testcontainers' request for it.

use std::time::Duration;

use testcontainers::bollard::models::{DeviceMapping, HostConfig, PortBinding};
use testcontainers::core::Host;
use testcontainers::{ContainerRequest, GenericImage, ImageExt};

use super::engine::RUN_LABEL;
use crate::targets::containers::description::{Container, Description, FUSE_DEVICE};
use crate::targets::containers::images::Image;

pub fn request(
    id: &str,
    description: &Description,
    container: &Container,
    image: &Image,
) -> ContainerRequest<GenericImage> {
    let mut image = GenericImage::new(&image.name, &image.tag);
    if let Some(entrypoint) = container.entrypoint {
        image = image.with_entrypoint(entrypoint);
    }
    for &port in &container.published {
        image = image.with_exposed_port(port.into());
    }
    let network = match &description.edge {
        Some(edge) if !container.published.is_empty() => edge,
        _ => &description.network,
    };
    let mut request = image
        .with_container_name(&container.name)
        .with_label(RUN_LABEL, id)
        .with_network(&network.name)
        // A loaded engine misses testcontainers' own minute. Each request to it still has a limit.
        .with_startup_timeout(Duration::MAX)
        .with_cmd(&container.command)
        .with_host_config_modifier(host_settings(container));
    for (name, value) in &container.variables {
        request = request.with_env_var(*name, value);
    }
    for (path, content) in &container.files {
        request = request.with_copy_to(*path, content.clone().into_bytes());
    }
    for name in &container.dead_ends {
        request = request.with_host(*name, Host::Addr(std::net::Ipv4Addr::LOCALHOST.into()));
    }
    request
}

fn host_settings(container: &Container) -> impl Fn(&mut HostConfig) + use<> {
    let (published, init, fuse) = (container.published.clone(), container.init, container.fuse);
    move |host| {
        // Left alone, testcontainers publishes every port of an image, on every interface.
        host.publish_all_ports = Some(false);
        let any_port = PortBinding {
            host_ip: Some("127.0.0.1".into()),
            host_port: None,
        };
        let bind = |port| (format!("{port}/tcp"), Some(vec![any_port.clone()]));
        host.port_bindings = Some(published.iter().map(bind).collect());
        if init {
            host.init = Some(true);
        }
        if fuse {
            host.cap_add = Some(vec!["SYS_ADMIN".into()]);
            host.security_opt = Some(vec!["apparmor:unconfined".into()]);
            host.devices = Some(vec![DeviceMapping {
                path_on_host: Some(FUSE_DEVICE.into()),
                path_in_container: Some(FUSE_DEVICE.into()),
                cgroup_permissions: Some("rwm".into()),
            }]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::targets::containers::description::{Role, Run};
    use crate::targets::containers::images::Image;

    fn settings_of(change: impl FnOnce(&mut Container)) -> HostConfig {
        let image = Image {
            name: "name".into(),
            tag: "tag".into(),
        };
        let run = Run::new("id", String::new(), str::to_owned);
        let mut container = run.container(Role::Relay, &image);
        change(&mut container);
        let mut host = HostConfig {
            publish_all_ports: Some(true),
            ..HostConfig::default()
        };
        host_settings(&container)(&mut host);
        host
    }

    #[test]
    fn publishes_only_the_listed_ports_on_free_loopback_ports() {
        let host = settings_of(|container| container.published = vec![8000]);
        let binding = PortBinding {
            host_ip: Some("127.0.0.1".into()),
            host_port: None,
        };
        assert_eq!(host.publish_all_ports, Some(false));
        assert_eq!(
            host.port_bindings,
            Some([("8000/tcp".into(), Some(vec![binding]))].into())
        );
    }

    #[test]
    fn grants_privileges_only_for_fuse() {
        let plain = settings_of(|_| ());
        assert_eq!(
            (plain.cap_add, plain.devices, plain.security_opt),
            (None, None, None)
        );
        assert_eq!(
            settings_of(|it| it.fuse = true).cap_add,
            Some(vec!["SYS_ADMIN".into()])
        );
    }
}
